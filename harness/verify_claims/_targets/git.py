"""Reading the user's git repository. Nothing here writes to it, or runs its hooks or filters."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from verify_claims._errors import InputError, shown, suggest

# A hook that runs us sets GIT_DIR and GIT_INDEX_FILE, which would send each command to the user's index.
_KEPT_VARIABLES = ("GIT_CONFIG_", "GIT_EXEC_PATH", "GIT_CEILING_DIRECTORIES")
_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}


class GitError(InputError):
    """A git command failed."""


def run_git(folder: Path, *arguments: str, env: Mapping[str, str] | None = None) -> str:
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_KEPT_VARIABLES)
    }
    command = ["git", "-C", str(folder), "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(
            command,
            env={**inherited, **_READ_ONLY, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except FileNotFoundError:
        raise InputError("a git ref needs git, which is not on PATH. Install git.") from None
    if done.returncode:
        raise GitError(" ".join(done.stderr.decode(errors="replace").split())[:500])
    return os.fsdecode(done.stdout).removesuffix("\n")


@dataclass(frozen=True)
class Repository:
    top: Path
    """The root of the working tree."""

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        try:
            return cls(Path(run_git(folder, "rev-parse", "--show-toplevel")).resolve())
        except GitError as error:
            if "not a git repository" not in error.message:
                raise
            raise InputError(
                f"{folder} is not in a git repository, so it has no refs. Run this in a clone of the app, "
                "or compare two folders: --target old=../old --target new=."
            ) from None

    def ask(self, *arguments: str) -> str:
        return run_git(self.top, *arguments)

    def file(self, name: str) -> Path:
        """Return a path in the repository's own folder, which is not always `.git`."""
        return (self.top / self.ask("rev-parse", "--git-path", name)).resolve()

    def find_commit(self, ref: str) -> str | None:
        try:
            return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        except GitError:
            return None

    def commit(self, ref: str) -> str:
        """Return the commit of `ref`. A branch that was never checked out is taken from the remote."""
        remotes = self.ask("remote").splitlines()
        remote = remotes[0] if len(remotes) == 1 else "origin"
        if commit := self.find_commit(ref) or self.find_commit(f"{remote}/{ref}"):
            return commit
        name = ref.removeprefix(f"{remote}/")
        if self.ask("rev-parse", "--is-shallow-repository") == "true":
            if "~" in ref or "^" in ref:
                fetch = "git fetch --unshallow"
            elif len(ref) >= 40 and ref.isalnum():
                fetch = f"git fetch --depth=1 {remote} {ref}"
            else:
                fetch = f"git fetch --depth=1 {remote} {name}:refs/remotes/{remote}/{name}"
            raise InputError(f'this shallow clone does not have "{ref}". Fetch it first: {fetch}')
        known = self.ask(
            "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags"
        )
        fetch = f"git fetch {remote} {name}:refs/remotes/{remote}/{name}"
        raise InputError(
            f'the repository in {shown(self.top)} has no branch, tag or commit "{ref}".'
            + suggest(ref, known.splitlines())
            + (f" If only the remote has it: {fetch}" if remotes else "")
        )

    def default_branch(self) -> str:
        """Return the branch that pull requests are most likely merged into."""
        remote = self.ask("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/origin/HEAD")
        return remote or next((name for name in ("main", "master") if self.find_commit(name)), "HEAD")

    def ignored(self) -> list[Path]:
        """Return the files and whole folders that git ignores, relative to the root."""
        listed = self.ask("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return [Path(name) for name in listed.split("\0") if name]

    def submodules(self, commit: str) -> dict[Path, str]:
        """Return the commit of each submodule of `commit`, by its path from the root."""
        entries = (line.partition("\t") for line in self.ask("ls-tree", "-r", "-z", commit).split("\0"))
        return {Path(name): facts.split()[2] for facts, _, name in entries if facts.startswith("160000 ")}
