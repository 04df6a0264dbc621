"""Parsing targets from `--target` and `--as-of`."""

import re
import shutil
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from verify_claims._adapters import registry
from verify_claims._errors import InputError, NoVerdict, suggest
from verify_claims._files.requirements import as_requirement
from verify_claims._targets import external_targets, npm
from verify_claims._targets.environment import inspect_interpreter
from verify_claims._targets.target import (
    Form,
    Target,
    adapter_of,
    find_interpreter,
    is_project,
    read_date,
    read_install,
)

_NAMED = re.compile(r"([\w.@#-]+)=(?!=)(.+)", re.DOTALL)


def split_name(option: str) -> tuple[str | None, str]:
    """Split `NAME=VALUE`. The name is None for a bare value."""
    named = _NAMED.fullmatch(option)
    return (named[1], named[2]) if named else (None, option)


@dataclass(frozen=True)
class Given:
    targets: dict[str, Target]
    all_named: bool


def read_given(
    options: Iterable[str],
    forms: Mapping[str, Form] | None = None,
    *,
    plain_folders: bool = False,
    versioned: bool = False,
) -> Given:
    """Parse `--target` options. `forms` says which names are an executable or a checkout.

    A default name has the version if it is ambiguous without, or with `versioned`.
    """
    pairs = [split_name(option) for option in options]
    named = Counter(name for name, _ in pairs if name)
    if twice := [name for name, count in named.items() if count > 1]:
        raise InputError(f'--target gives the name "{twice[0]}" twice. Rename one target.')
    read = [(name, _read_spec(spec, (forms or {}).get(name or ""), plain_folders)) for name, spec in pairs]
    wanted = named + Counter(target.name for name, target in read if not name)
    targets: dict[str, Target] = {}
    for name, target in read:
        if name is None:
            suffix = version_suffix(target) if versioned or wanted[target.name] > 1 else ""
            stem = name = target.name + suffix
            number = 1
            while name in targets or name in named:
                number += 1
                name = f"{stem}#{number}"
        targets[name] = replace(target, name=name)
    return Given(targets, all(name for name, _ in pairs))


def _read_spec(spec: str, form: Form | None, plain_folders: bool) -> Target:
    """Return the target that `spec` describes, under its default name."""
    if form is None and (interpreter := find_interpreter(spec, Path.cwd()) or _on_path(spec)):
        try:
            adapters = registry.for_distributions(inspect_interpreter(interpreter).packages)
        except NoVerdict as error:
            raise InputError(f"--target {spec}: {error}") from None
        return Target(adapters[0].name if len(adapters) == 1 else "python", interpreter=interpreter)
    own = None if spec in registry.bundled() else registry.in_folder(Path(spec))
    try:
        if found := external_targets.read_spec(spec, form, plain_folders=plain_folders and not own):
            return found
        item = read_install(own.requirement if own and not is_project(own.folder) else spec, Path.cwd(), None)
    except InputError as error:
        raise InputError(f"--target: {error}") from None
    adapter = own or registry.named(spec) or adapter_of((item,))
    last_part = (item.path.name if item.path else spec).rstrip("/").rpartition("/")[2]
    stem = re.split(r"[.@#\[]", last_part)[0]
    return Target(adapter.name if adapter else item.distribution or stem, (item,), adapter=adapter)


def _on_path(spec: str) -> Path | None:
    """Find `python` or `python3.12` on PATH. Such a name means the interpreter, not a distribution."""
    found = shutil.which(spec) if re.fullmatch(r"python[\d.]*", spec) else None
    return Path(found) if found else None


def version_suffix(target: Target) -> str:
    if target.form:
        return f"@{target.commit}" if target.commit else ""
    if target.interpreter:
        packages = inspect_interpreter(target.interpreter).packages
        adapters = registry.for_distributions(packages)
        return f"@{packages[adapters[0].distribution]}" if len(adapters) == 1 else ""
    if target.runtime == "node":
        return f"@{exact}" if (exact := npm.exact_version(target.install[0].text)) else ""
    if (requirement := as_requirement(target.install[0].text)) is None:
        return ""
    return next((f"@{part.version}" for part in requirement.specifier if part.operator in ("==", "===")), "")


def per_target(flag: str, options: Iterable[str], names: Collection[str]) -> dict[str | None, str]:
    """Return the values of an option such as `--as-of` by target. The key None holds the default."""
    values = dict(split_name(option) for option in options)
    for name in values:
        if name is not None and name not in names:
            raise InputError(f'{flag}: unknown target "{name}".{suggest(name, names)}')
    return values


def dated(target: Target, dates: dict[str | None, str]) -> Target:
    """Return the target with the date that `--as-of` gives it."""
    date = dates.get(target.name, dates.get(None))
    if target.interpreter and target.name in dates:
        raise InputError(f'--as-of: "{target.name}" is an existing environment, which is never changed.')
    return (
        target
        if date is None or target.interpreter or target.form
        else replace(target, as_of=read_date(date, None))
    )
