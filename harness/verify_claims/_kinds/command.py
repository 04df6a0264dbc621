"""`command`: a program, run in a scratch folder, ends with the expected exit status and output."""

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._errors import InputError, NoVerdict, Unavailable, suggest
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text, Texts, shorthand
from verify_claims._measured import checkout, outputs
from verify_claims._measured.launcher import Launcher, ProcessResult
from verify_claims._measured.outputs import Expected
from verify_claims._results import Measurement, Verdict
from verify_claims._running.isolation_errors import check_refusals
from verify_claims._sandbox import paths
from verify_claims._targets.target import Target

# A shell's "not found" and "cannot execute", and SIGKILL and SIGTERM from outside.
_EXTERNAL_FAILURES = (126, 127, -9, -15)
_KEPT_OUTPUT = 4000


def _as_list(value: Any) -> Any:
    if isinstance(value, str):
        raise ValueError(
            "a command is a list of arguments, and no shell reads it. Write it as in [$target, --help]."
        )
    if isinstance(value, list):
        return [str(word).lower() if isinstance(word, bool) else word for word in value]
    return value


Arguments = Annotated[list[Text], Field(min_length=1), BeforeValidator(_as_list)]


class InputFile(FileModel):
    """A file to create in the scratch folder: its `text`, or the path to copy it `from`."""

    text: Text | None = None
    from_: Text | None = None


class Written(FileModel):
    run: Arguments
    before: list[Arguments] = Field(default_factory=list)
    files: dict[str, Annotated[InputFile, shorthand("text", InputFile | Text)]] = Field(default_factory=dict)
    stdin: Text = ""
    env: dict[str, Text] = Field(default_factory=dict)
    uses: Texts = Field(default_factory=list)
    commit: Text | None = Field(None, min_length=1)
    timeout: float | None = Field(None, gt=0)
    no_verdict: list[int] = Field(default_factory=list)
    expect: Expected = Field(default_factory=Expected)


def read(written: Written, document: Document) -> Question:
    outputs.check(written.expect, document.at("expect"))
    if written.run[0].startswith("-"):
        raise document.error("the first argument is the program. For the target, write $target.", "run")
    if written.expect.exit in written.no_verdict:
        raise document.error(
            f"{written.expect.exit} is the expected exit status. Remove it from no-verdict.", "no-verdict"
        )
    files = {name: _content(name, file, document.at("files", name)) for name, file in written.files.items()}
    return Command(written, files)


def _content(name: str, file: InputFile, where: Document) -> bytes:
    parts = PurePosixPath(name.replace("\\", "/")).parts
    if not parts or parts[0] == "/" or ".." in parts or Path(name).drive:
        raise where.error(f'"{name}" is not a path within the scratch folder. Write it as in "in/a.txt".')
    if (file.text is None) == (file.from_ is None):
        raise where.error('give the file\'s text, or "from" and the path of a file to copy.')
    if file.from_ is None:
        return (file.text or "").encode(errors="replace")
    try:
        return (where.path.parent / file.from_).read_bytes()
    except OSError as error:
        raise where.error(f'"{file.from_}" cannot be read: {error.strerror}.', "from") from None


@dataclass(eq=False)
class Command(Question):
    written: Written
    files: dict[str, bytes]
    uses_target = False
    runs_on_plain_folder = True

    def wording(self) -> str:
        return f"`{' '.join(self.written.run)}` does what is expected"

    def other_targets(self, target: Target, lineup: Mapping[str, Target]) -> dict[str, Target | None]:
        return {name: lineup.get(name) for name in self.written.uses}

    def answer(self, check: Check) -> Verdict:
        target, session = check.item.target, check.session
        places = {"python": sys.executable, "target": _path_of(check, target)}
        for name in self.written.uses:
            if name not in check.item.others:
                raise Unavailable(f"the command also needs {name}. Supply it with --target {name}=SPEC")
            places[name] = _path_of(check, check.item.others[name])
        commit = self._commit(target)
        with tempfile.TemporaryDirectory(dir=session.scratch, ignore_cleanup_errors=True) as folder:
            work = Path(folder).resolve() / "work"
            self._write_files(work)
            places["scratch"] = str(work)
            env = {name: _substitute(value, places) for name, value in self.written.env.items()}
            if target.path is None:  # activate the environment, so that `python` is the target's
                programs = [str(Path(places["target"]).parent), *os.get_exec_path()]
                env.setdefault("PATH", os.pathsep.join(programs))
            timeout = self.written.timeout or session.options.timeout
            launcher = Launcher(session.sandbox, _reads(check, places), Path(folder), work, env, timeout)
            for arguments in self.written.before:
                if (ended := launcher.run(_arguments(arguments, places, target))).exit:
                    check_refusals(launcher.refused, f"`{shlex.join(arguments)}`", failed=True)
                    raise NoVerdict(
                        f"`{shlex.join(arguments)}` ended with status {ended.exit}: {ended.last_words}"
                    )
            ended = launcher.run(_arguments(self.written.run, places, target), self.written.stdin)
        stdout, stderr = (text.replace(str(work), "$scratch") for text in (ended.stdout, ended.stderr))
        check_refusals(launcher.refused, "the command", failed=ended.exit != 0)
        verdict = self._judge(ProcessResult(ended.exit, stdout, stderr), commit)
        return verdict.model_copy(update={"sandbox": session.sandbox.note})

    def _commit(self, target: Target) -> str | None:
        if (commit := checkout.pinned_commit(self.written.commit, target)) is None:
            return None
        if target.folder is None:
            raise Unavailable(f'the claim is about commit {commit}, and "{target.name}" is not a checkout')
        head = checkout.require_commit(target.folder, commit)
        checkout.require_unchanged(target.folder, commit, [])
        return head

    def _write_files(self, work: Path) -> None:
        work.mkdir()
        for name, content in self.files.items():
            try:
                (work / name).parent.mkdir(parents=True, exist_ok=True)
                (work / name).write_bytes(content)
                (work / name).chmod(0o755 if content.startswith(b"#!") else 0o644)
            except OSError as error:
                raise NoVerdict(f'the file "{name}" cannot be written: {error.strerror}') from None

    def _judge(self, ended: ProcessResult, commit: str | None) -> Verdict:
        expect = self.written.expect
        if ended.exit != expect.exit and ended.exit in (*self.written.no_verdict, *_EXTERNAL_FAILURES):
            raise NoVerdict(
                f"the command could not do its work, and ended with status {ended.exit}: {ended.last_words}"
            )
        findings = outputs.misses(expect, ended)
        checked = [*expect.streams, *(f"`{path}`" for path in expect.json_)]
        agreed = f", and as expected in {', '.join(checked)}" if checked and not findings else ""
        measured = Measurement(
            command=self.written.run,
            exit=ended.exit,
            stdout=ended.stdout[:_KEPT_OUTPUT],
            stderr=ended.stderr[-_KEPT_OUTPUT:],
            commit=commit,
        )
        status = "refuted" if findings else "holds"
        return Verdict(
            status=status, summary=f"exit status {ended.exit}{agreed}", findings=findings, measured=measured
        )


def _path_of(check: Check, target: Target) -> str:
    """Return the target's path: an executable, a checkout's folder, or an environment's interpreter."""
    if target.missing:
        raise Unavailable(target.missing)
    return str(target.path or check.session.runner(target).environment.interpreter)


def _reads(check: Check, places: Mapping[str, str]) -> list[Path]:
    """Return the paths that the command may read: the claim's folder, and what each `$name` needs."""
    claim = check.item.claim.place
    reads = [*check.session.options.allow_read, *([claim.file.parent] if claim else [])]
    for place in map(Path, places.values()):
        reads += [place] if place.is_dir() else [*paths.installation(place), *paths.projects_in(place)]
    return reads


def _arguments(written: list[str], places: Mapping[str, str], target: Target) -> list[str]:
    program, *rest = (_substitute(word, places) for word in written)
    # Run the target itself, not another program with the same name on PATH.
    if (
        target.form == "executable"
        and target.path
        and program in (target.path.name, target.name.rpartition("/")[2])
    ):
        program = str(target.path)
    if re.fullmatch(r"\$\{?[\w-]+\}?", program):
        raise InputError(
            f'unknown placeholder "{program}".{suggest(program, [f"${name}" for name in places])}'
        )
    return [program, *rest]


def _substitute(text: str, places: Mapping[str, str]) -> str:
    """Replace each known `$name` with its path, and leave any other `$` as it is."""
    names = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    return re.sub(rf"\$(?:\{{({names})\}}|({names})\b)", lambda found: places[found[1] or found[2]], text)
