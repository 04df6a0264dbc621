"""The settings passed to a model client's `connect(settings)`, which returns `ask(prompt) -> str`.

A client must take everything from here: a job has no credentials in its environment, and may connect only to
this endpoint. `ask` may be called from any thread, and inside a running event loop, so wrap an
asynchronous client in `one_loop.on_one_loop`. Call `require_endpoint` before the first request, send the
prompt as one user message, and let errors propagate.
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
    """The part of the URL before `/chat/completions`."""


class OCISettings(Settings):
    config_file: str
    """An OCI config file whose paths are absolute."""
    profile: str
    """A profile that has either `security_token_file`, or `user` and `fingerprint`."""
    compartment_id: str
    region: str
    endpoint: str
    """The part of the URL before `/20231130/actions/chat` and `/openai/v1/chat/completions`."""


def require_endpoint(actual: object, wanted: str) -> None:
    """Raise unless the client uses the wanted endpoint. Some clients silently ignore that setting."""
    if str(actual).rstrip("/") != wanted.rstrip("/"):
        raise ValueError(f"the client would call {actual}, not {wanted}")
