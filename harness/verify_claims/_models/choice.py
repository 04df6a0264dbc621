"""Parsing one `--model` option."""

from dataclasses import dataclass
from pathlib import Path

from verify_claims._errors import InputError, suggest

DEFAULT_MODELS = {"openai": "gpt-4o-mini", "oci": "openai.gpt-4o-mini"}


@dataclass(frozen=True)
class Choice:
    provider: str
    """`fake`, `replay`, `live`, or a key of DEFAULT_MODELS."""
    name: str = ""
    """The model, or the recording's path."""

    @property
    def has_client(self) -> bool:
        return self.provider in (*DEFAULT_MODELS, LIVE.provider)

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}" if self.name else self.provider


FAKE = Choice("fake")
LIVE = Choice("live")
"""Whichever providers and models an app asks."""


def read_choice(text: str) -> Choice:
    provider, colon, name = text.partition(":")
    if provider in DEFAULT_MODELS:
        if colon and not name.strip():
            raise InputError(f'--model: "{text}" names no model. Try {provider}:{DEFAULT_MODELS[provider]}.')
        return Choice(provider, name.strip() or DEFAULT_MODELS[provider])
    if provider == "replay":
        if not name:
            raise InputError("--model: name the recording, as in replay:reports/latest/recording.json.")
        return Choice(provider, str(Path(name).expanduser()))
    if text in ("fake", "live"):
        return Choice(text)
    hint = suggest(provider, ["fake", "live", *DEFAULT_MODELS, "replay:FILE"])
    if not colon and text.startswith("gpt-"):
        hint = f' Did you mean "openai:{text}"?'
    raise InputError(f'--model: unknown model "{text}".{hint}')
