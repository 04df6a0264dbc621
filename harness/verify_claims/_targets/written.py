"""Targets as a claim file gives them."""

import re
from typing import Annotated

from pydantic import Field

from verify_claims._adapters import registry
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text, Texts, shorthand
from verify_claims._targets.target import (
    Target,
    adapter_of,
    find_interpreter,
    read_date,
    read_install,
    read_requirement,
)


class TargetEntry(FileModel):
    """An environment to build (`install`), or one that exists (`python`)."""

    install: Texts = Field(default_factory=list)
    pins: Texts = Field(default_factory=list)
    as_of: Text | None = None
    python: Text | None = None
    adapter: Text | None = None
    optional: bool = False
    hint: Text | None = None


WrittenTarget = Annotated[TargetEntry, shorthand("install", TargetEntry | Texts)]


def read_target(name: str, entry: TargetEntry, document: Document) -> Target:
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
        if entry.install or entry.pins or entry.as_of:
            raise document.error('an existing environment is never changed. Give only "python".', "python")
        return Target(name, interpreter=interpreter, adapter=adapter)
    if not entry.install and not adapter and not entry.python:
        raise document.error('a target needs "install" or "python".')
    texts = entry.install or ([adapter.distribution] if adapter else [])
    install = tuple(read_install(text, base, document.place("install", i)) for i, text in enumerate(texts))
    for index, pin in enumerate(entry.pins):
        read_requirement(pin, document.place("pins", index))
    as_of = read_date(entry.as_of, document.place("as-of")) if entry.as_of else None
    return Target(
        name, install, tuple(entry.pins), as_of, entry.python, adapter=adapter or adapter_of(install)
    )
