"""Forwarding requests to one OpenAI endpoint."""

from verify_claims._models import forwarding


class Upstream(forwarding.Upstream):
    def __init__(self, base_url: str, api_key: str, timeout: float = 60, model: str | None = None) -> None:
        super().__init__({"OPENAI_BASE_URL": base_url, "OPENAI_API_KEY": api_key}, timeout, "openai", model)
