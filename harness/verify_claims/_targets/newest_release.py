"""Pinning an unpinned target to its newest release, which is looked up again after MAX_AGE.

The target is then built as if the user had pinned that release. So nothing is rebuilt until there is a new
release, and a run that still uses the old release's environment is not disturbed.
"""

import contextlib
import json
import re
import time
from collections.abc import Callable
from dataclasses import replace

from packaging.utils import canonicalize_name

from verify_claims._errors import InputError, NoVerdict
from verify_claims._files.atomic import write_atomically
from verify_claims._files.requirements import as_requirement, exact_version, requirement_lines
from verify_claims._targets import cache, npm
from verify_claims._targets.target import Install, Target

MAX_AGE = 12 * 60 * 60
"""In seconds. Well under a day, so that each run of a nightly job looks the release up."""
_GIT = re.compile(r"(git\+\w+://[^/\s]*/[^@#\s]+)(@[^#\s]*)?(#\S*)?$")


def unpinned(target: Target) -> list[Install]:
    if target.as_of and str(target.as_of) < time.strftime("%Y-%m-%d", time.gmtime()):
        return []
    if target.runtime == "node":
        pinned = {npm.read_spec(pin)[0] for pin in target.pins if npm.exact_version(pin)}
        loose = [item for item in target.install if not npm.exact_version(item.text)]
    else:
        pins = filter(None, map(as_requirement, target.pins))
        pinned = {canonicalize_name(pin.name) for pin in pins if exact_version(pin)}
        loose = [item for item in target.install if not item.path and _can_change(item.text)]
    return [item for item in loose if item.distribution not in pinned]


def pinned(target: Target, key: str, look_up: Callable[[], dict[str, str]], *, refresh: bool) -> Target:
    """Return the target at its newest release. `look_up` maps each unpinned requirement to a pinned one."""
    file, texts = cache.root() / "newest" / f"{key}.json", None
    with contextlib.suppress(OSError, ValueError):
        if not refresh and 0 <= time.time() - file.stat().st_mtime < MAX_AGE:
            texts = json.loads(file.read_bytes())
    if texts is None:
        try:
            texts = look_up()
        except NoVerdict as error:
            advice = "The target is not pinned, so its newest release is looked up on the index"
            raise NoVerdict(f"{error} ({advice}. To work offline, pin it or give --as-of.)") from None
        with contextlib.suppress(InputError):  # the cache may be read-only
            write_atomically(file, json.dumps(texts))
    return replace(target, install=tuple(replace(i, text=texts.get(i.text, i.text)) for i in target.install))


def pin_from(text: str, resolved: str) -> str:
    """Return the requirement `text` at the version or the commit that uv's output gives it."""
    wanted, git = as_requirement(text), _GIT.search(text)
    for found in filter(None, map(as_requirement, requirement_lines(resolved))):
        if git and (commit := _GIT.search(found.url or "")) and _repository(commit) == _repository(git):
            return f"{text[: git.end(1)]}{commit[2]}{git[3] or ''}"
        if wanted and not git and canonicalize_name(wanted.name) == canonicalize_name(found.name):
            wanted.specifier = found.specifier
            return str(wanted)
    return text


def _repository(url: re.Match[str]) -> str:
    return url[1].rpartition("/")[2]


def _can_change(text: str) -> bool:
    if git := _GIT.search(text):
        return not re.fullmatch(r"@[0-9a-f]{40}", git[2] or "")
    item = as_requirement(text)
    return item is not None and not item.url and not exact_version(item)
