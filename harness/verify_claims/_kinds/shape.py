"""`shape`: an object has or lacks the stated attributes, accepts the keywords, or has the members."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from verify_claims._checks.check import Check
from verify_claims._checks.question import Question, modules_imported
from verify_claims._errors import InputError, NoVerdict, Place
from verify_claims._files.document import Document
from verify_claims._files.python import parse_expression, parse_module
from verify_claims._files.schema import FileModel, Jsons, Text, Texts
from verify_claims._judging import names
from verify_claims._kinds.code import run_code
from verify_claims._kinds.imports import is_reference
from verify_claims._kinds.shape_facts import Facts
from verify_claims._programs import code, keywords, scripts, shape_scripts
from verify_claims._programs.scripts import import_source
from verify_claims._results import Finding, Verdict
from verify_claims._results.values import brief, canonical
from verify_claims._running.job import Job
from verify_claims_worker.protocol import OPERATIONS


class Written(FileModel):
    """`of` is `module:name`, or an expression that is evaluated after the code in `setup`."""

    of: Text
    setup: Text = ""
    has: Texts = Field(default_factory=list)
    lacks: Texts = Field(default_factory=list)
    accepts: Texts = Field(default_factory=list)
    members: Jsons = Field(default_factory=list)


def read(shape: Written, document: Document) -> Question:
    if not (shape.has or shape.lacks or shape.accepts or shape.members):
        raise document.error('this checks nothing. Add "has", "lacks", "accepts" or "members".')
    for key in ("has", "lacks", "accepts"):
        for index, name in enumerate(getattr(shape, key)):
            if not name.isidentifier():
                raise document.error(f'"{name}" is not one name. Write several as [a, b].', key, index)
    question = Shape(shape)
    try:
        _check_syntax(parse_module, shape.setup, document, "setup")
        if not question.is_reference:
            _check_syntax(parse_expression, shape.of.strip(), document, "of")
    except InputError as error:  # it may be JavaScript
        question.python_error = error
    return question


def _check_syntax(parse: Callable[[str], ast.AST], source: str, document: Document, key: str) -> None:
    try:
        parse(source)
    except SyntaxError as error:
        line = document.text_line(key) + (error.lineno or 1) - 1
        raise InputError(f'"{key}" is not valid Python: {error.msg}.', Place(document.path, line)) from None


@dataclass(eq=False)
class Shape(Question):
    shape: Written

    @property
    def is_reference(self) -> bool:
        """Return whether `of` is an import reference. With no setup, a dotted name can only be a module."""
        return is_reference(self.shape.of) and (":" in self.shape.of or not self.shape.setup)

    def wording(self) -> str:
        verbs = {"has": "has", "lacks": "lacks", "accepts": "accepts", "members": "has the members"}
        parts = [
            f"{verb} {', '.join(f'`{name}`' for name in listed)}"
            for key, verb in verbs.items()
            if (listed := getattr(self.shape, key))
        ]
        return f"`{self.shape.of.strip()}` {' and '.join(parts)}"

    def modules(self) -> list[str]:
        named = [self.shape.of.partition(":")[0]] if self.is_reference else []
        return [OPERATIONS["shape"], *(modules_imported(self.shape.setup) if self.shape.setup else named)]

    def answer(self, check: Check) -> Verdict:
        shape = self.shape
        if check.item.target.runtime == "node":
            from verify_claims._kinds import node_names as on_node

            return on_node.shape(shape, self.wording(), check)
        payload = {
            "setup": shape.setup,
            "of": shape.of.strip(),
            "reference": self.is_reference,
            "attributes": [*shape.has, *shape.lacks],
            "keywords": shape.accepts,
            "members": bool(shape.members),
        }
        answer = run_code(check, Job("shape", payload)).answer()
        setup, value = self._source()
        if "absent" in answer:
            script = scripts.attempt(f"{setup.rstrip()}\n{value}")
            return names.verdict_of(
                [names.missing("of", names.Absence(**answer["absent"]), self.wording(), script)], ""
            )
        facts = Facts(**answer)
        # The worker inspected the generic class, not its alias, so the reproducer must too.
        judge = _Judge(shape, facts, setup, f"({value}).__origin__" if facts.alias else value)
        verdict = names.verdict_of(list(judge.findings()), "as claimed")
        if verdict.status == "holds" and facts.label == "builtins.NoneType":
            raise NoVerdict(f"{shape.of.strip()} is None, which lacks everything")
        return verdict

    def _source(self) -> tuple[str, str]:
        """Return a reproducer's opening statements, and its expression for the object."""
        if not self.is_reference:
            text = self.shape.of.strip()
            tree = parse_expression(text)
            # A comment or a bare tuple cannot be used as a call's argument.
            return self.shape.setup, ast.unparse(tree) if "#" in text or isinstance(tree, ast.Tuple) else text
        statement, value = import_source(self.shape.of)
        return f"{self.shape.setup.rstrip()}\n{statement}".lstrip("\n"), value


@dataclass(frozen=True)
class _Judge:
    shape: Written
    facts: Facts
    setup: str
    value: str
    """A reproducer's expression for the object, after `setup`."""

    def findings(self) -> Iterator[Finding]:
        yield from names.deprecated(self.facts.label, self.facts.deprecations)
        yield from self._attributes()
        for keyword in self.shape.accepts:
            yield from self._keyword(keyword)
        for member in self.shape.members:
            yield from self._member(member)

    def _attributes(self) -> Iterator[Finding]:
        label, attributes = self.facts.label, self.facts.attributes
        for name in self.shape.has:
            if absent := attributes[name].absent:
                yield names.missing(
                    f"has {name}", absent, f"`{self.value}` has `{name}`", self._attribute_script(name, None)
                )
            yield from names.deprecated(f"{label}.{name}", attributes[name].deprecations)
        for name in self.shape.lacks:
            if found_as := attributes[name].found_as:
                title, expected = f"`{label}` has `{name}`", f"`{self.value}` has no `{name}`"
                yield names.wrong(
                    f"lacks {name}",
                    f"{label}.{name}",
                    title,
                    "",
                    expected,
                    self._attribute_script(name, found_as),
                )

    def _attribute_script(self, name: str, found_as: str | None) -> str:
        """Return a reproducer for a name that is missing, or that is present and should not be."""
        if self.facts.sort == "typed-dict":
            look = f"{code.literal(name)} in {self.value}.__annotations__"
            return scripts.question(self.setup, look, found_as is None)
        return shape_scripts.attribute(self.setup, self.value, self.facts.sort, name, found_as)

    def _keyword(self, keyword: str) -> Iterator[Finding]:
        label, found = self.facts.label, self.facts.keywords[keyword]
        symbol, expected = f"{label}({keyword}=)", f"`{self.value}` accepts `{keyword}=`"
        if found.fate == "collected":
            message = f"`{label}` takes `{keyword}=` only through `**kwargs`, so it may ignore it"
            yield Finding(id=f"collects {keyword}", severity="warning", message=message, symbol=symbol)
        elif found.fate == "uncallable":
            script = scripts.question(self.setup, f"callable({self.value})", True)
            yield names.wrong(
                "callable", f"{self.value}()", f"`{self.value}` cannot be called", "", expected, script
            )
        elif found.fate != "accepted":
            setup, decider = import_source(found.decider) if found.decider else (self.setup, self.value)
            if self.facts.sort == "typed-dict":
                script = self._attribute_script(keyword, None)
            else:
                script = keywords.script(setup, decider, keyword, found.judged_by)
            is_silent = found.fate != "rejected"
            title = f"`{label}` {'silently drops' if is_silent else 'does not accept'} `{keyword}=`"
            instead = f" (it is passed on to `{decider}`)" if found.decider else ""
            instead += f"; the nearest keyword is `{found.nearest}`" if found.nearest else ""
            finding = names.wrong(f"accepts {keyword}", symbol, title, instead, expected, script)
            values = {"keyword": "dropped" if is_silent else "rejected"}
            yield finding.model_copy(update={"harm": "silent" if is_silent else "missing", "values": values})

    def _member(self, member: Any) -> Iterator[Finding]:
        members, is_enum = self.facts.members, self.facts.sort == "enum"
        if members and canonical(member) in map(canonical, [*members.values, *members.names]):
            return
        script = shape_scripts.member(self.setup, self.value, "enum" if is_enum else "other", member)
        name = self.facts.label if is_enum else self.value if self.facts.alias else self.shape.of.strip()
        instead = f"; it has {brief(members.values)}" if members else "; it is neither an enum nor a Literal"
        title, expected = f"`{name}` has no member `{member}`", f"`{self.value}` has the member `{member}`"
        yield names.wrong(f"member {member}", f"{name}.{member}", title, instead, expected, script)
