"""The variables that an app is given: dummy keys, and what the user opts in to."""

import functools
import io
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verify_claims._apps.secrets import is_harmless, spellings
from verify_claims._errors import InputError, Place
from verify_claims._files.text import read_text

DUMMY = "dummy-key-for-checks"
# Model clients read these providers' keys themselves, so an app's source need not name the keys.
_PROVIDERS = "ANTHROPIC AZURE_OPENAI COHERE DEEPSEEK EXA FIREWORKS GOOGLE GROQ MISTRAL OPENROUTER PINECONE"
_PROVIDERS += " SERPAPI SERPER TAVILY TOGETHER XAI"
TELEMETRY_OFF = {
    "OPENAI_AGENTS_DISABLE_TRACING": "true",
    "CREWAI_DISABLE_TELEMETRY": "true",
    "AGNO_TELEMETRY": "false",
    "HAYSTACK_TELEMETRY_ENABLED": "false",
    "ANONYMIZED_TELEMETRY": "false",
}
"""For frameworks that have no adapter, and would send traces or usage data beside the app's own requests."""
# A key that the app reads with a default needs no value.
_KEY_IN_SOURCE = re.compile(rb"\b[A-Z][A-Z0-9_]*_(?:KEY|TOKEN|SECRET|PASSWORD)\b(?!['\"], *[^\s)])")
_FIELD_IN_SOURCE = re.compile(rb"(?m)^\s+([a-z][a-z0-9_]*_api_key): ")
_NAME = re.compile(r"[A-Za-z_]\w*")
_SHORTEST_SECRET = 4
# A test service's password is often a word such as "test". A shorter secret is not blanked inside a
# longer word, nor in a key, where the app's own text holds the secret by chance.
_SHORTEST_UNMISTAKABLE = 12
_SHORTEST_NUMBER = 6


def dummy_keys(sources: Iterable[Path], withheld: frozenset[str] = frozenset()) -> dict[str, str]:
    names = {f"{provider}_API_KEY" for provider in _PROVIDERS.split()} | keys_named_in(sources)
    return dict.fromkeys(sorted(names - withheld), DUMMY)


def keys_named_in(sources: Iterable[Path]) -> set[str]:
    names: set[str] = set()
    for file in sources:
        text = file.read_bytes()
        found = [*_KEY_IN_SOURCE.findall(text), *_FIELD_IN_SOURCE.findall(text)]
        names.update(name.decode().upper() for name in found)
    return names


@dataclass(frozen=True)
class Variables:
    values: dict[str, str] = field(default_factory=dict, repr=False)
    spelt_out: tuple[str, ...] = ()
    """The names whose values the claim gives in place, and which are plainly harmless."""

    @property
    def secrets(self) -> list[str]:
        """Return the texts to blank, longest first, since one text may hold another."""
        return sorted(self._labels, key=len, reverse=True)

    def blanked(self, value: Any) -> Any:
        """Return the value with a label in place of each secret."""
        return self._blank(value) if self._labels else value

    def restored(self, value: Any) -> Any:
        """Return the value with each label replaced by its secret, for a replay of what was blanked."""
        if not self._labels:
            return value
        if isinstance(value, dict):
            return {self.restored(key): self.restored(part) for key, part in value.items()}
        if isinstance(value, list):
            return [self.restored(part) for part in value]
        if not isinstance(value, str) or "***" not in value:
            return value
        for text, label in self._labels.items():
            if value == f"int({label})" and text.isdecimal():
                return int(text)
            value = value.replace(label, text)
        return value

    @functools.cached_property
    def _labels(self) -> dict[str, str]:
        """Return a distinct label for each text, so that two runs which differ still differ once blanked."""
        hidden = sorted((name, value) for name, value in self.values.items() if not is_harmless(name, value))
        labels = {value: f"***{name}***" for name, value in reversed(hidden)}
        for name, value in hidden:
            for number, text in enumerate(spellings(value)):
                labels.setdefault(text, f"***{name}:{number}***")
        return {text: label for text, label in labels.items() if len(text) >= _SHORTEST_SECRET}

    @functools.cached_property
    def _pattern(self) -> re.Pattern[str]:
        def pattern(text: str) -> str:
            is_word = len(text) < _SHORTEST_UNMISTAKABLE and (text.isalpha() or text.isdigit())
            # In escaped text, a word may follow \\n or %20 at once.
            start = r"(?:(?<![^\W_])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
            return rf"{start}{text}(?![^\W_])" if is_word else re.escape(text)

        return re.compile("|".join([*map(re.escape, self._labels.values()), *map(pattern, self.secrets)]))

    def _blank(self, item: Any, shortest: int = 0) -> Any:
        def label(found: re.Match[str]) -> str:
            return self._labels.get(found[0], found[0]) if len(found[0]) >= shortest else found[0]

        if isinstance(item, dict):
            return {self._blank(key, _SHORTEST_UNMISTAKABLE): self._blank(part) for key, part in item.items()}
        if isinstance(item, list):
            return [self._blank(part) for part in item]
        if type(item) is int and len(text := str(item)) >= _SHORTEST_NUMBER and text in self._labels:
            return f"int({self._labels[text]})"
        return self._pattern.sub(label, item) if isinstance(item, str) else item


def is_secret(entry: str) -> bool:
    name, _, value = entry.partition("=")
    return not is_harmless(name, value)


def as_text(value: Any) -> str:
    """Return a scalar of YAML or JSON as a variable's value."""
    if value is None:
        return ""
    return str(value).lower() if isinstance(value, bool) else str(getattr(value, "text", value))


def is_file(entry: str, base: Path) -> bool:
    return "=" not in entry and not _NAME.fullmatch(entry) and (base / entry).is_file()


def read_variables(entries: Iterable[tuple[str, Place | None]], base: Path) -> Variables:
    """Return the variables. An entry is `NAME=VALUE`, a `NAME` from our environment, or an env file."""
    values: dict[str, str] = {}
    spelt_out: set[str] = set()
    for entry, place in entries:
        name, assigns, value = entry.partition("=")
        if is_file(entry, base):
            values |= _read_file(base / entry)
        elif not _NAME.fullmatch(name) or "\0" in value:
            what = f'"{name}"' if re.fullmatch(r"[\w./ ~-]*", name) else "an entry"  # or it may be a secret
            raise InputError(f"env: {what} is neither NAME=VALUE, a variable's name nor a file.", place)
        elif not assigns and name not in os.environ:
            raise InputError(f"env: {name} is not set. Set it, or write {name}=VALUE.", place)
        else:
            values[name] = value if assigns else os.environ[name]
            spelt_out.update([entry] if assigns and is_harmless(name, value) else [])
    return Variables(values, tuple(name for name in values if f"{name}={values[name]}" in spelt_out))


def _read_file(path: Path) -> dict[str, str]:
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(read_text(path)), interpolate=False)
    return {name: value for name, value in values.items() if value is not None}


def read_address(text: str, place: Place | None) -> str:
    found = re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})", text)
    if not found or not 0 < int(found[2]) < 65536:
        shown = re.sub(r"(?<=://).*@", "***@", re.sub(r"[?; ].*", "", text))
        raise InputError(f'allow: "{shown}" is not HOST:PORT. Write it as in localhost:5432.', place)
    return text
