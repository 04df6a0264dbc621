"""`shape`: a live object has, lacks, accepts or enumerates what the claim says."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import Field

from verify_claims._errors import InputError, Place
from verify_claims._files.document import Document
from verify_claims._files.python import parse_expression
from verify_claims._files.schema import FileModel, Jsons, Text, Texts
from verify_claims._judging import names
from verify_claims._judging.values import brief, canonical
from verify_claims._kinds.code import run_code
from verify_claims._kinds.imports import import_source, is_reference
from verify_claims._kinds.question import Question, modules_imported
from verify_claims._programs import keywords, looks, scripts
from verify_claims._results import Finding, Verdict
from verify_claims._running.job import Job
from verify_claims_worker.protocol import OPERATIONS, Message

if TYPE_CHECKING:
    from verify_claims._running.check import Check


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
        _parse(shape.setup, "exec", document, "setup")
        if not question.is_reference:
            _parse(shape.of.strip(), "eval", document, "of")
    except InputError as error:  # it may be JavaScript
        question.only_for_node = error
    return question


def _parse(source: str, mode: str, document: Document, key: str) -> None:
    try:
        compile(source, key, mode, ast.PyCF_ONLY_AST | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError as error:
        line = document.text_line(key) + (error.lineno or 1) - 1
        raise InputError(f'"{key}" is not valid Python: {error.msg}.', Place(document.path, line)) from None


@dataclass(eq=False)
class Shape(Question):
    shape: Written

    @property
    def is_reference(self) -> bool:
        """With no setup, a dotted name can only be a module."""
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

    def answer(self, check: "Check") -> Verdict:
        shape = self.shape
        if check.item.target.runtime == "node":
            from verify_claims._node import names as on_node

            return on_node.shape(shape, self.wording(), check)
        payload = {
            "setup": shape.setup,
            "of": shape.of.strip(),
            "reference": self.is_reference,
            "attributes": [*shape.has, *shape.lacks],
            "keywords": shape.accepts,
            "members": bool(shape.members),
        }
        facts = run_code(check, Job("shape", payload)).answer()
        question = self
        if facts.get("alias"):  # the worker looked at the generic class itself, and so must a reproducer
            setup, value = self._source()
            question = Shape(shape.model_copy(update={"setup": setup, "of": f"({value}).__origin__"}))
        return names.verdict_of(list(question._judge(facts)), "as claimed")

    def _source(self) -> tuple[str, str]:
        """The statements that a reproducer begins with, and its expression for the object."""
        if not self.is_reference:
            text = self.shape.of.strip()
            tree = parse_expression(text)
            # A comment or a bare tuple cannot stand among a call's arguments.
            return self.shape.setup, ast.unparse(tree) if "#" in text or isinstance(tree, ast.Tuple) else text
        statement, value = import_source(self.shape.of)
        return f"{self.shape.setup.rstrip()}\n{statement}".lstrip("\n"), value

    def _judge(self, facts: Message) -> Iterator[Finding]:
        setup, value = self._source()
        if "absent" in facts:
            script = scripts.attempt(f"{setup.rstrip()}\n{value}")
            yield names.missing("of", names.Absence(**facts["absent"]), self.wording(), script)
            return
        yield from names.deprecated(facts["label"], facts["deprecations"])
        yield from self._attributes(facts["label"], facts["subject"], facts["attributes"])
        for keyword in self.shape.accepts:
            yield from self._keyword(facts["label"], keyword, **facts["keywords"][keyword])
        for member in self.shape.members:
            yield from self._member(facts["label"], facts["subject"], member, facts["members"])

    def _attributes(self, label: str, subject: looks.Subject, attributes: Message) -> Iterator[Finding]:
        setup, value = self._source()
        for name in self.shape.has:
            if absent := attributes[name]["absent"]:
                script = looks.attribute(setup, value, subject, name, None)
                yield names.missing(f"has {name}", names.Absence(**absent), f"`{value}` has `{name}`", script)
            yield from names.deprecated(f"{label}.{name}", attributes[name]["deprecations"])
        for name in self.shape.lacks:
            if not attributes[name]["absent"]:
                script = looks.attribute(setup, value, subject, name, attributes[name]["as"])
                expected = f"`{value}` has no `{name}`"
                yield names.wrong(
                    f"lacks {name}", f"{label}.{name}", f"`{label}` has `{name}`", "", expected, script
                )

    def _keyword(
        self, label: str, keyword: str, fate: str, nearest: str | None, decider: str | None, judged_by: str
    ) -> Iterator[Finding]:
        symbol = f"{label}({keyword}=)"
        if fate == "collected":
            message = f"`{label}` takes `{keyword}=` only through `**kwargs`, so it may ignore it"
            yield Finding(id=f"collects {keyword}", severity="warning", message=message, symbol=symbol)
        elif fate == "uncallable":
            setup, value = self._source()
            title, expected = f"`{value}` cannot be called", f"`{value}` accepts `{keyword}=`"
            script = scripts.question(setup, f"callable({value})", True)
            yield names.wrong("callable", f"{value}()", title, "", expected, script)
        elif fate != "accepted":
            setup, value = self._source()
            onward = import_source(decider) if decider else (setup, value)
            script = keywords.script(*onward, keyword, judged_by)
            title = f"`{label}` {'silently drops' if fate == 'dropped' else 'does not accept'} `{keyword}=`"
            instead = f"; the nearest keyword is `{nearest}`" if nearest else ""
            instead = (f" (it is passed on to `{onward[1]}`)" if decider else "") + instead
            finding = names.wrong(
                f"accepts {keyword}", symbol, title, instead, f"`{value}` accepts `{keyword}=`", script
            )
            yield finding.model_copy(update={"harm": "silent"}) if fate == "dropped" else finding

    def _member(
        self, label: str, subject: looks.Subject, member: Any, members: Message | None
    ) -> Iterator[Finding]:
        values, spellings = (members["values"], members["names"]) if members else ([], [])
        if canonical(member) in map(canonical, [*values, *spellings]):
            return
        setup, value = self._source()
        script = looks.member(setup, value, subject, member)
        name = label if subject == "enum" else self.shape.of.strip()
        instead = f"; it has {brief(values)}" if members else "; it is neither an enum nor a Literal"
        expected = f"`{value}` has the member `{member}`"
        title = f"`{name}` has no member `{member}`"
        yield names.wrong(f"member {member}", f"{name}.{member}", title, instead, expected, script)
