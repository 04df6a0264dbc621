"""What a client's `connect(settings)` is given. It returns `ask(prompt) -> str`.

A client takes all of it from here: a check has no credential in its environment, and the network guard lets
only this endpoint through. `ask` may be called from any thread, and inside a running event loop.
"""

from __future__ import annotations

from typing import TypedDict


class Settings(TypedDict):
    provider: str
    model: str
    temperature: float
    timeout: float
    """Seconds for one attempt."""
    retries: int
    """Attempts after the first."""


class OpenAISettings(Settings):
    api_key: str
    base_url: str
    """What precedes `/chat/completions`."""


class OCISettings(Settings):
    config_file: str
    """An OCI config file whose paths are absolute."""
    profile: str
    """It has either `security_token_file`, or `user` and `fingerprint`."""
    compartment_id: str
    region: str
    endpoint: str
    """What precedes `/20231130/actions/chat` and `/openai/v1/chat/completions`."""


def require_endpoint(actual: object, wanted: str) -> None:
    """Call it before the first request. Some clients silently ignore the keyword that sets their endpoint."""
    if str(actual).rstrip("/") != wanted.rstrip("/"):
        raise ValueError(f"the client would call {actual}, not {wanted}")
