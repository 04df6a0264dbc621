"""Recognising failures caused by isolation: the sandbox, the scratch folder and the empty environment."""

import re
from collections.abc import Iterable
from pathlib import Path

from verify_claims._errors import Inconclusive, NoVerdict
from verify_claims._results import Failure

_NO_FILE = re.compile(r"(?:\[Errno 2\] [^:]+:|ENOENT: [^']+) '([^']+)'")  # as Python and Node say it
_VARIABLE = re.compile(r"'([A-Z][A-Z0-9_]+)'")
_CREDENTIAL = re.compile(r"\b[A-Z][A-Z0-9_]*_(API_KEY|TOKEN)\b")
_ADVICE = {
    "a write": " Checks may write only in their working folder, which is also HOME and TMPDIR.",
    "a read": " Checks cannot read your home. Give --allow-read PATH.",
    "a signal": " Checks may signal only the processes that they start.",
}


def check_refusals(refused: list[str], subject: str, *, failed: bool) -> None:
    """Raise if the sandbox refused anything, since `subject` then did not run as it does for its author."""
    if not refused:
        return
    advice = _ADVICE.get(" ".join(refused[0].split()[:2]), " Checks run offline.")
    if failed:
        raise NoVerdict(f"{subject} failed after {refused[0]} was refused.{advice}")
    raise Inconclusive(f"{subject} went on after {refused[0]} was refused, so only its fallback ran.{advice}")


def check_failure(failure: Failure, source: str, folders: Iterable[Path]) -> None:
    """Raise NoVerdict if `source` might have run for its author, who works in one of `folders`."""
    file = _NO_FILE.fullmatch(failure.message)
    if file and any((folder / file[1]).exists() for folder in (*folders, Path.cwd())):
        raise NoVerdict(f'checks run in an empty folder, which has no "{file[1]}". Give its absolute path.')
    variable = _VARIABLE.fullmatch(failure.message) if failure.type == "KeyError" else None
    if variable and re.search(rf"environ\[\W*{variable[1]}\b", source):
        raise NoVerdict(f"checks get none of your environment variables, and this check reads {variable[1]}")
    if (credential := _CREDENTIAL.search(failure.message)) and credential[0] not in source:
        raise NoVerdict(f"checks run without credentials, and this check asks for {credential[0]}: {failure}")
