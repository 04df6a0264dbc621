"""The variables that an app is given: dummy keys, and what the user opts in to."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verify_claims._errors import InputError, Place
from verify_claims._files.text import read_text

DUMMY = "dummy-key-for-checks"
# Clients read these themselves, so an app's source need not name them.
_PROVIDERS = "ANTHROPIC AZURE_OPENAI COHERE DEEPSEEK EXA FIREWORKS GOOGLE GROQ MISTRAL OPENROUTER PINECONE"
_PROVIDERS += " SERPAPI SERPER TAVILY TOGETHER XAI"
# One that the app reads with a default needs no value.
_KEY_IN_SOURCE = re.compile(rb"\b[A-Z][A-Z0-9_]*_(?:KEY|TOKEN|SECRET|PASSWORD)\b(?!['\"], *[^\s)])")
_FIELD_IN_SOURCE = re.compile(rb"(?m)^\s+([a-z][a-z0-9_]*_api_key): ")
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|PWD|CREDENTIAL|AUTH|DSN", re.IGNORECASE)
_PASSWORD = re.compile(r"://[^/:@\s]*:([^@\s]+)@")
_NAME = re.compile(r"[A-Za-z_]\w*")
_SHORTEST_SECRET = 4
# A test service's password is often a word such as "test", which the app's own keys may hold by chance.
_SHORTEST_IN_KEY = 12


def dummy_keys(sources: Iterable[Path]) -> dict[str, str]:
    names = {f"{provider}_API_KEY" for provider in _PROVIDERS.split()}
    for file in sources:
        text = file.read_bytes()
        found = [*_KEY_IN_SOURCE.findall(text), *_FIELD_IN_SOURCE.findall(text)]
        names.update(name.decode().upper() for name in found)
    return dict.fromkeys(sorted(names), DUMMY)


@dataclass(frozen=True)
class Variables:
    values: dict[str, str] = field(default_factory=dict, repr=False)
    spelt_out: tuple[str, ...] = ()
    """The names whose values the claim gives in place, and which are not like secrets."""

    @property
    def secrets(self) -> list[str]:
        """Longest first, since one may hold another."""
        found = {value for name, value in self.values.items() if _SECRET_NAME.search(name)}
        found |= {password for value in self.values.values() for password in _PASSWORD.findall(value)}
        found = {text for text in found if len(text) >= _SHORTEST_SECRET}
        # A tool's result, and the id of its call, are JSON in a text.
        found |= {json.dumps(text, ensure_ascii=only)[1:-1] for text in found for only in (True, False)}
        return sorted(found, key=len, reverse=True)

    def blanked(self, value: Any) -> Any:
        secrets = self.secrets

        def blank(item: Any, shortest: int = 0) -> Any:
            if isinstance(item, dict):
                return {blank(key, _SHORTEST_IN_KEY): blank(part) for key, part in item.items()}
            if isinstance(item, list):
                return [blank(part) for part in item]
            for secret in secrets if isinstance(item, str) else ():
                item = item.replace(secret, "***") if len(secret) >= shortest else item
            return item

        return blank(value) if secrets else value


def is_secret(entry: str) -> bool:
    name, _, value = entry.partition("=")
    return bool(value and (_SECRET_NAME.search(name) or _PASSWORD.search(value)))


def is_file(entry: str, base: Path) -> bool:
    return "=" not in entry and not _NAME.fullmatch(entry) and (base / entry).is_file()


def read_variables(entries: Iterable[tuple[str, Place | None]], base: Path) -> Variables:
    """Each entry is `NAME=VALUE`, a `NAME` to take from our own environment, or a file of assignments."""
    values: dict[str, str] = {}
    spelt_out: set[str] = set()
    for entry, place in entries:
        name, assigns, value = entry.partition("=")
        if is_file(entry, base):
            lines = re.findall(r"(?m)^\s*(?:export +)?([A-Za-z_]\w*) *= *(.*?)\s*$", read_text(base / entry))
            values |= {key: _unquoted(text) for key, text in lines}
        elif not _NAME.fullmatch(name) or "\0" in value:
            raise InputError(f'env: "{name}" is neither NAME=VALUE, a variable\'s name nor a file.', place)
        elif not assigns and name not in os.environ:
            raise InputError(f"env: {name} is not set. Set it, or write {name}=VALUE.", place)
        else:
            values[name] = value if assigns else os.environ[name]
            spelt_out.update([] if is_secret(entry) else [entry])
    return Variables(values, tuple(name for name in values if f"{name}={values[name]}" in spelt_out))


def _unquoted(text: str) -> str:
    quoted = re.match(r"""(["'])(.*?)\1""", text)
    return quoted[2] if quoted else re.sub(r"\s+#.*", "", text)


def read_address(text: str, place: Place | None) -> str:
    found = re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})", text)
    if not found or not 0 < int(found[2]) < 65536:
        shown = _PASSWORD.sub("://***@", text)
        raise InputError(f'allow: "{shown}" is not HOST:PORT. Write it as in localhost:5432.', place)
    return text
