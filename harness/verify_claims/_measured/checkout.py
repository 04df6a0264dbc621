"""Listing a checkout's files, and checking that they match a commit. The checkout is never changed."""

import os
import re
import subprocess
from pathlib import Path

from verify_claims._errors import NoVerdict, Unavailable, shown
from verify_claims._targets.target import Target

_UNKNOWN = "unknown"
_SKIPPED_FOLDERS = {".git", ".venv", "node_modules", "__pycache__"}


def files_of(folder: Path, patterns: list[str]) -> list[str]:
    """Return each matching file once. Raise if a pattern matches none: an empty count proves nothing."""
    found: list[str] = []
    for pattern in patterns:
        skipped = _SKIPPED_FOLDERS - set(Path(pattern).parts)
        whole = pattern + "/*" * pattern.endswith("**")
        paths = [folder / pattern] if (folder / pattern).is_file() else sorted(folder.glob(whole))
        names = [path.relative_to(folder) for path in paths if path.is_file()]
        if not (own := [name.as_posix() for name in names if skipped.isdisjoint(name.parts)]):
            advice = f'Write "{pattern.rstrip("/")}/**"' if (folder / pattern).is_dir() else "Check the path"
            if names:
                advice = f"Files in {', '.join(sorted(skipped))} count only if the pattern names that folder"
            raise NoVerdict(f'no file in {shown(folder)} matches "{pattern}". {advice}.')
        found += own
    return list(dict.fromkeys(found))


def pinned_commit(written: str | None, target: Target) -> str | None:
    """Return the commit that a claim is about: the claim's own, or else the target's."""
    if written == _UNKNOWN and target.commit is None:
        raise Unavailable(
            "the source does not say which commit it counted. "
            f"Name one with --target {target.name.rpartition('/')[2]}=FOLDER@COMMIT"
        )
    return target.commit if written in (None, _UNKNOWN) else written


def require_commit(folder: Path, commit: str) -> str:
    """Return the full hash of the checkout's commit. Raise Unavailable unless that is `commit`."""
    head = _git(folder, "rev-parse", "--verify", "HEAD")
    if head is None:
        raise Unavailable(f"the claim is about commit {commit}, and {shown(folder)} is not a git checkout")
    is_hash = re.fullmatch(r"[0-9a-fA-F]{4,64}", commit) and head.startswith(commit.lower())
    if (
        not is_hash
        and _git(folder, "rev-parse", "--verify", "--end-of-options", f"{commit}^{{commit}}") != head
    ):
        raise Unavailable(
            f"the claim is about commit {commit}, and the checkout is at {head[:7]}. "
            f"Run: git -C {shown(folder)} checkout {commit}"
        )
    return head


def require_unchanged(folder: Path, commit: str, patterns: list[str], files: list[str] | None = None) -> None:
    """Raise Unavailable if a file that `patterns` match was edited or removed, or one of `files` is new."""
    specs = [f":({magic}){pattern}" for pattern in patterns for magic in ("glob", "literal")]
    changed = _git(folder, "diff", "--name-only", "--no-renames", "--relative", "-z", "HEAD", "--", *specs)
    tracked = _git(folder, "ls-files", "-z", "--recurse-submodules")
    if changed is None or tracked is None:
        raise NoVerdict(f"git could not tell whether {shown(folder)} has been changed")
    if differing := sorted(
        {*filter(None, changed.split("\0")), *set(files or ()) - set(tracked.split("\0"))}
    ):
        more = f" and {len(differing) - 1} more" if len(differing) > 1 else ""
        raise Unavailable(
            f"the checkout differs from commit {commit} in {differing[0]}{more}. Stash the changes"
        )


def _git(folder: Path, *arguments: str) -> str | None:
    # Under a git hook, GIT_DIR would point at another repository.
    env = {
        name: value for name, value in os.environ.items() if not name.startswith("GIT_") or "CONFIG" in name
    }
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NoVerdict(f"a claim that pins a commit needs git: {error}") from None
    return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")
