"""`snippet`: Python code, written in the claim or in a page, runs without raising."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from verify_claims._checks.check import Check
from verify_claims._checks.question import Question, modules_imported
from verify_claims._docs.page import Snippet as Block
from verify_claims._errors import InputError, NoVerdict, Place, Unsupported, shown
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text, shorthand
from verify_claims._judging import stable_text
from verify_claims._kinds.code import run_code
from verify_claims._programs import code, scripts
from verify_claims._results import Failure, Finding, Verdict
from verify_claims._results.values import brief
from verify_claims._running import isolation_errors
from verify_claims._running.job import Job, Reply
from verify_claims_worker.protocol import TRY_AS_OF

_FAIL_ON_THREAD_ERROR = """import os, threading
threading.excepthook = lambda error: (print("observed:", repr(error.exc_value), flush=True), os._exit(1))
"""


class SnippetEntry(FileModel):
    """Either `code`, or the `file` and `line` of a block in a page. `output` is what it must print."""

    model_config = ConfigDict(json_schema_extra={"oneOf": [{"required": ["code"]}, {"required": ["file"]}]})

    code: Text | None = None
    file: Text | None = None
    line: int | None = Field(None, ge=1)
    cell: int | None = Field(None, ge=0)
    setup: Text = ""
    output: Text | None = None


Written = Annotated[SnippetEntry, shorthand("code", SnippetEntry | Text)]


def read(entry: SnippetEntry, document: Document) -> Question:
    if (entry.code is None) == (entry.file is None):
        raise document.error('a snippet has either "code", or "file" and "line".')
    if entry.file is None:
        if entry.line is not None or entry.cell is not None:
            raise document.error('"line" and "cell" go with "file", not with "code".')
        if all(not line.strip() or line.lstrip().startswith("#") for line in (entry.code or "").split("\n")):
            raise document.error("this snippet holds no code.")
        return Snippet(entry.code or "", entry.setup, entry.output)
    if entry.line is None and entry.cell is None and not entry.file.endswith(".py"):
        raise document.error('the key "line" is missing. Give any line of the block.')
    from verify_claims._docs.snippet_lookup import snippet_at

    try:
        block = snippet_at(document.path.parent / entry.file, entry.line or 1, entry.cell)
    except InputError as error:
        raise document.error(error.message, "file") from None
    return Snippet(block.code, entry.setup, entry.output, block)


@dataclass(eq=False)
class Snippet(Question):
    code: str
    setup: str = ""
    output: str | None = None
    block: "Block | None" = None

    def wording(self) -> str:
        where = f" at {shown(self.block.span[0].file)}:{self.block.span[0].number}" if self.block else ""
        does = "runs without raising" if self.output is None else "prints what is expected"
        return f"The snippet{where} {does}"

    def modules(self) -> list[str]:
        # What an import prints would be lost if it happened before the fork.
        return modules_imported(self.setup or self.code) if self.setup or self.output is None else []

    def reads(self) -> list[Path]:
        return [self.block.span[0].file.parent] if self.block else []

    def answer(self, check: Check) -> Verdict:
        if check.item.target.runtime == "node" and (self.setup or self.block or self.output is not None):
            raise Unsupported('"file", "setup" and "output" are for Python snippets')
        payload = {
            "code": self.code,
            "setup": self.setup,
            "echo": self._echoes,
            "capture": self.output is not None,
        }
        return self._judge(run_code(check, Job("snippet", payload)), check.item.claim.place)

    @property
    def _echoes(self) -> bool:
        return self.block is not None and self.block.is_transcript

    def _judge(self, reply: Reply, place: Place | None) -> Verdict:
        facts = reply.answer()
        if facts["raised"] is None:
            isolation_errors.check_refusals(reply.refused, "the snippet", failed=False)
            if facts["unfinished"]:
                raise NoVerdict(facts["unfinished"][0])
            return self._judge_output(facts["printed"])
        failure = Failure(**facts["raised"])
        if failure.needs:
            raise NoVerdict(
                f'the snippet needs "{failure.needs}", which is not installed. Add it to the target.'
            )
        isolation_errors.check_refusals(reply.refused, "the snippet", failed=True)
        if facts["while_importing"]:
            raise NoVerdict(f"importing {facts['while_importing']} raised {failure}. {TRY_AS_OF}")
        if self.block is None and re.search(r"\(<claim>, line \d+\)$", failure.message):
            raise NoVerdict(f"the snippet is not valid in the target's Python: {failure}")
        files = [part.file for part in (place, self.block and self.block.span[0]) if part]
        isolation_errors.check_failure(failure, f"{self.setup}\n{self.code}", [file.parent for file in files])
        number = facts["line"] and (self.block.line(facts["line"]).number if self.block else facts["line"])
        observed = f"line {number} raises {failure}" if number else f"it raises {failure}"
        advice = '. Define it under "setup"' if self.block and failure.type == "NameError" else ""
        finding = Finding(
            id="raises",
            message=observed + advice,
            expected="it runs without raising",
            observed=observed,
            values={"raises": stable_text.of_text(f"{failure.type}: {failure.message}")},
            harm="loud",
            script=scripts.attempt(_FAIL_ON_THREAD_ERROR * facts["in_thread"], self.setup, self.code),
            **self._place(facts["line"] or 1),
        )
        return Verdict(status="refuted", summary=f"raises {failure}", findings=[finding])

    def _judge_output(self, printed: str) -> Verdict:
        if self.output is None:
            return Verdict(status="holds", summary="runs")
        expected, observed = _trimmed(self.output), _trimmed(printed)
        if _matches(expected, observed):
            return Verdict(status="holds", summary="runs, and prints what is expected")
        message = f"it prints {brief(observed)}, not {brief(expected)}"
        finding = Finding(
            id="output",
            message=message,
            expected=f"it prints {brief(expected)}",
            observed=f"it prints {brief(observed)}",
            values={"prints": stable_text.of_text(observed)},
            harm="silent",
            script=self._output_script(expected),
            **self._place(1),
        )
        return Verdict(status="refuted", summary=message, findings=[finding])

    def _output_script(self, expected: str) -> str:
        body = self.code
        if self._echoes:
            typed = f"ast.Interactive(ast.parse({code.literal(body)}).body)"
            body = f'import ast\nexec(compile({typed}, "snippet", "single"))'
        pattern = ".*".join(map(re.escape, expected.split("...")))
        return (
            f"import os, re, sys, tempfile\n\n{scripts.standalone(self.setup)}\n"
            '_printed = tempfile.TemporaryFile("w+", errors="replace")\n'
            "sys.stdout.flush()\n_terminal = os.dup(1)\nos.dup2(_printed.fileno(), 1)\n"
            f"{scripts.standalone(body)}\n"
            "sys.stdout.flush()\nos.dup2(_terminal, 1)\n_printed.seek(0)\n\n"
            'observed = "\\n".join(line.rstrip() for line in _printed).strip("\\n")\n'
            f'print("expected:", {code.literal(expected)}, "\\nobserved:", observed)\n'
            f"raise SystemExit(not re.fullmatch({code.literal(pattern)}, observed, re.DOTALL))\n"
        )

    def _place(self, number: int) -> dict[str, Any]:
        if self.block is None:
            return {}
        line = self.block.line(number)
        return {"file": shown(line.file), "line": line.number, "cell": line.cell}


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")


def _matches(expected: str, printed: str) -> bool:
    """Return whether the output matches. `...` matches any text, as in doctest."""
    import doctest

    return doctest.OutputChecker().check_output(
        expected, printed, doctest.ELLIPSIS | doctest.DONT_ACCEPT_TRUE_FOR_1
    )
