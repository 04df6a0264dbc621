"""Forwarding requests to a live OpenAI endpoint, to record them. The checked code never gets the key."""

import json
from dataclasses import dataclass, field

import urllib3

from verify_claims._models import responses, wire
from verify_claims._models.accounts import redactable_secrets
from verify_claims._models.chat import Reply, Request


@dataclass(frozen=True)
class Upstream:
    base_url: str
    api_key: str = field(repr=False)
    timeout: float = 60
    model: str | None = None
    """Replaces the model that the client names."""

    def answer(self, request: Request) -> Reply:
        """Forward the request once. A failure is passed on, so the client retries as it normally would."""
        if request.body is None:
            path, body, read = "chat/completions", wire.completion_request(request), wire.read_completion
        else:
            path, body, read = "responses", responses.forwarded(request.body), responses.read_reply
        body |= {"model": self.model} if self.model else {}
        try:
            response = urllib3.request(
                "POST",
                f"{self.base_url}/{path}",
                body=json.dumps(body),
                headers={"Authorization": f"Bearer {self.api_key}", "Content-Type": "application/json"},
                timeout=self.timeout,
                redirect=False,  # the key must never follow a redirect
                retries=False,
            )
        except urllib3.exceptions.HTTPError as error:
            return Reply(status=502, text=self._redact(f"the provider did not answer: {error!r}"))
        status, text = response.status, response.data.decode(errors="replace")
        if status != 200:
            return Reply(status=status if status >= 400 else 502, text=self._redact(text)[:500])
        try:
            return read(json.loads(self._redact(text)))
        except (ValueError, LookupError, TypeError, AttributeError):
            return Reply(
                status=502, text=f"the provider's reply is not a chat completion: {self._redact(text)[:200]}"
            )

    def _redact(self, text: str) -> str:
        return text.replace(self.api_key, "***") if redactable_secrets([self.api_key]) else text
