"""Reading and writing the targets of a claim file."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from verify_claims._adapters import registry
from verify_claims._files.document import Document
from verify_claims._files.requirements import without_credentials
from verify_claims._files.schema import FileModel, Text, Texts, shorthand
from verify_claims._targets import external_targets, npm
from verify_claims._targets.target import (
    Form,
    Install,
    Target,
    adapter_of,
    find_interpreter,
    read_date,
    read_install,
    read_requirement,
)


class TargetEntry(FileModel):
    """An environment to build (`install`), one that exists (`python`), an `executable` or a `checkout`."""

    install: Texts = Field(default_factory=list)
    pins: Texts = Field(default_factory=list)
    as_of: Text | None = None
    python: Text | None = None
    adapter: Text | None = None
    executable: Text | None = Field(None, min_length=1)
    checkout: Text | None = Field(None, min_length=1)
    commit: Text | None = Field(None, min_length=1)
    locked: bool = False
    """Install only the claim's app, with the app's own versions."""
    ref: Text | None = Field(None, min_length=1)
    """Take the claim's app from this git branch, tag or commit, in place of the working tree."""
    previous: Texts = Field(default_factory=list)
    """What to install for the release before this one. It is built only if a step has `target: previous`."""
    optional: bool = False
    hint: Text | None = None


WrittenTarget = Annotated[TargetEntry, shorthand("install", TargetEntry | Texts)]


def read_target(name: str, entry: TargetEntry, document: Document) -> Target:
    if entry.executable or entry.checkout or entry.commit:
        return _read_outside(name, entry, document)
    base = document.path.parent
    adapter = registry.find(entry.adapter, base, document.place("adapter")) if entry.adapter else None
    is_version = entry.python is None or re.fullmatch(r"\d+(\.\d+){0,2}", entry.python)
    interpreter = None if is_version else find_interpreter(entry.python or "", base)
    if entry.optional and interpreter is None:
        hint = entry.hint or f"Supply it with --target {name}={entry.install[0] if entry.install else 'SPEC'}"
        return Target(name, adapter=adapter, missing=hint)
    if not is_version:
        if interpreter is None:
            raise document.error(f'there is no interpreter at "{entry.python}".', "python")
        if entry.install or entry.previous or entry.pins or entry.as_of or entry.locked or entry.ref:
            raise document.error('an existing environment is never changed. Give only "python".', "python")
        if adapter and adapter.manifest.runtime != "python":
            raise document.error(f'this adapter is for node. Install "{adapter.requirement}".', "adapter")
        return Target(name, interpreter=interpreter, adapter=adapter)
    if entry.locked and entry.install:
        raise document.error(
            'a "locked" target installs only the app. Remove "locked" or "install".', "locked"
        )
    locked = entry.locked or bool(entry.ref and not entry.install)
    if not entry.install and not adapter and not entry.python and not locked:
        raise document.error(
            'a target needs "install", "python", "executable", "checkout", "ref" or "locked".'
        )
    texts = entry.install or ([adapter.requirement] if adapter and not locked else [])
    install = tuple(read_install(text, base, document.place("install", i)) for i, text in enumerate(texts))
    as_of = read_date(entry.as_of, document.place("as-of")) if entry.as_of else None
    adapter = adapter or next(filter(None, map(registry.named, texts[:1])), None) or adapter_of(install)
    target = Target(name, install, tuple(entry.pins), as_of, entry.python, adapter=adapter)
    target = replace(target, locked=locked, ref=entry.ref)
    if target.ref and target.folder:
        raise document.error('a folder is installed as it is now, and not at a "ref". Remove either.', "ref")
    _check_runtime(target, document)
    return replace(target, previous=_read_previous(target, entry, document))


def _read_previous(target: Target, entry: TargetEntry, document: Document) -> tuple[Install, ...]:
    base, texts = document.path.parent, enumerate(entry.previous)
    previous = tuple(read_install(text, base, document.place("previous", i)) for i, text in texts)
    if previous and target.locked:
        raise document.error('"previous" needs "install". List the earlier version as a target.', "previous")
    if previous and (
        any(item.runtime != target.runtime for item in previous)
        or (adapter_of(previous) or target.adapter) is not (adapter_of(target.install) or target.adapter)
    ):
        raise document.error(f'"previous" must be a release of {target.distribution}.', "previous")
    return previous


def entry_of(target: Target) -> dict[str, object]:
    """Return the target as an entry of a claim file. Such a file is shared, so passwords are removed."""
    prefix = "npm:" if target.runtime == "node" else ""
    adapter = target.adapter
    entry = {
        "ref": target.ref,
        "locked": target.locked and not target.ref,
        "install": [prefix + without_credentials(item.text) for item in target.install],
        "adapter": str(adapter.folder) if adapter and adapter is not registry.named(adapter.name) else None,
        "pins": [without_credentials(pin) for pin in target.pins],
        "as-of": target.as_of and str(target.as_of),
        "python": str(target.interpreter) if target.interpreter else target.python,
    }
    return {key: value for key, value in entry.items() if value}


def _read_outside(name: str, entry: TargetEntry, document: Document) -> Target:
    if entry.commit and not entry.checkout:
        raise document.error('"commit" needs "checkout". Add "checkout", or remove "commit".', "commit")
    form: Form = "checkout" if entry.checkout else "executable"
    if other := next((key for key in document.data if key not in (form, "commit", "optional", "hint")), None):
        raise document.error(f'a target with "{form}" is never built or changed. Remove "{other}".', other)
    text, base = entry.checkout or entry.executable or "", document.path.parent
    if entry.optional and external_targets.find(form, text, base) is None:
        return Target(name, form=form, missing=entry.hint or f"Supply the {form} with --target {name}=PATH")
    path = external_targets.required(form, text, base, document.place(form))
    return Target(name, form=form, path=path, commit=entry.commit)


def _check_runtime(target: Target, document: Document) -> None:
    """Raise unless all parts of the target are for Python, or all are for Node."""
    for index, item in enumerate(target.install):
        if item.runtime != target.runtime:
            message = 'a target installs from PyPI or from npm, not both. Split it, or write "npm:NAME".'
            raise document.error(message, "install", index)
    if target.adapter and (wanted := target.adapter.manifest.runtime) != target.runtime:
        raise document.error(
            f'this adapter is for {wanted}. Install "{target.adapter.requirement}".', "adapter"
        )
    if target.runtime == "node" and target.python:
        raise document.error('a target from npm runs on the Node.js on PATH. Remove "python".', "python")
    for index, pin in enumerate(target.pins):
        (npm.read_spec if target.runtime == "node" else read_requirement)(pin, document.place("pins", index))
