"""The entry point of the `docs` operation: takes pages of snippets and returns their faults."""

import ast
import functools
import gc
import re
import warnings
from collections import Counter

from verify_claims_worker import failures
from verify_claims_worker.docs import guesses, import_checks, parser
from verify_claims_worker.docs.expressions import Expressions
from verify_claims_worker.docs.inputs import Inputs
from verify_claims_worker.docs.notes import Notes
from verify_claims_worker.docs.recheck import Recheck
from verify_claims_worker.docs.statements import Statements
from verify_claims_worker.docs.values import Live, Value
from verify_claims_worker.introspection import source
from verify_claims_worker.protocol import Message

_CODES = "attr|call-arg|arg-type|comparison-overlap|operator|typeddict|unused-coroutine|misc"
_TYPE_IGNORE = re.compile(rf"# *type: *ignore(?!\[)|# *type: *ignore\[[^]]*({_CODES})")


def observe(payload: Message) -> Message:
    """Check the pages. Snippets are numbered across all pages, and their lines count from 1.

    With `earlier`, the records of the last check or None, the answer also has what to keep for the next.
    """
    warnings.simplefilter("ignore")
    gc.set_threshold(1_000_000)  # modules and syntax trees live to the end, so collection only costs time
    inputs = Inputs()
    pages: list[Message] = payload["pages"]
    parsed = [[parser.parse(snippet["code"]) for snippet in page["snippets"]] for page in pages]
    origins = [guesses.origins_in([part for snippet in page for part in snippet.body]) for page in parsed]
    guesser, recheck = guesses.Guesser(origins, payload["distributions"]), Recheck(origins)
    earlier = payload.get("earlier") or [None] * len(pages)
    records = [
        recheck.record(page, record, functools.partial(_check_page, page, trees, bound, guesser, payload))
        for page, trees, bound, record in zip(pages, parsed, origins, earlier, strict=True)
    ]
    answer = _join(pages, [record["answer"] for record in records])
    if "earlier" in payload:
        answer["to_keep"] = {"pages": records, "inputs": inputs.paths(), "reused": recheck.reused}
    return answer


def _check_page(
    page: Message,
    trees: list[parser.Parsed],
    bound: guesses.Origins,
    guesser: guesses.Guesser,
    payload: Message,
    guessed: set[str],
) -> Message:
    """Return the answer for one page, whose snippets count from 0."""

    def guess(name: str) -> Value:
        guessed.add(name)
        return guesser.guess(name, bound)

    notes = Notes()
    unparsed: list[Message] = []
    read = Expressions(notes, guess if page["fragments"] else lambda _: None)
    read.history.snippets = [tree.body for tree in trees]
    statements = Statements(read)
    for snippet, tree in zip(page["snippets"], trees, strict=True):
        if failure := _analyse(snippet, tree, read, statements):
            unparsed.append({"snippet": notes.snippet, "line": 1, "why": failure, "abandoned": True})
        elif tree.problem and tree.problem[0] not in notes.skipped_lines:
            unparsed.append({"snippet": notes.snippet, "line": tree.problem[0], "why": tree.problem[1]})
        notes.snippet += 1
    passed = sorted(notes.passed) if payload["list_passed"] else []
    return {
        "faults": notes.faults,
        "unparsed": unparsed,
        "uses": notes.uses,
        "unresolved": notes.unresolved,
        "passed": passed,
    }


def _join(pages: list[Message], answers: list[Message]) -> Message:
    whole: Message = {"faults": [], "unparsed": [], "uses": 0, "unresolved": Counter(), "passed": []}
    first = 0
    for page, answer in zip(pages, answers, strict=True):
        whole["faults"] += [
            fault | {"snippet": first + fault["snippet"], "site": f"{first}+{fault['site']}"}
            for fault in answer["faults"]
        ]
        whole["unparsed"] += [part | {"snippet": first + part["snippet"]} for part in answer["unparsed"]]
        whole["passed"] += [f"{first}+{site}" for site in answer["passed"]]
        whole["uses"] += answer["uses"]
        whole["unresolved"].update(answer["unresolved"])
        first += len(page["snippets"])
    return whole


def _analyse(snippet: Message, tree: parser.Parsed, read: Expressions, statements: Statements) -> str | None:
    """Analyse one snippet. Return the reason if the analysis crashed."""
    read.lines = snippet["code"].split("\n")
    read.notes.skipped_lines = _whole_statements(set(snippet["skipped_lines"]), tree)
    ignored = {number for number, line in enumerate(read.lines, 1) if _TYPE_IGNORE.search(line)}
    read.notes.type_ignored_lines = _whole_statements(ignored, tree)
    try:
        if snippet["is_reference"]:
            import_checks.check_reference(snippet["code"], read.notes)
        else:
            statements.snippet(tree.body)
    except Exception as error:  # installed objects can raise anything; lose only this snippet
        read.scope = {name: value if isinstance(value, Live) else None for name, value in read.scope.items()}
        return f"reading it raised {failures.sentence(error)}"
    return None


def _whole_statements(lines: set[int], tree: parser.Parsed) -> set[int]:
    """Extend marked lines to whole statements: a marker on any line covers a simple statement."""
    spans = (
        range(node.lineno, (node.end_lineno or node.lineno) + 1)
        for node in (source.statements(tree.body) if lines else ())
        if isinstance(node, ast.stmt) and not hasattr(node, "body") and not hasattr(node, "cases")
    )
    return lines.union(*(span for span in spans if not lines.isdisjoint(span)))
