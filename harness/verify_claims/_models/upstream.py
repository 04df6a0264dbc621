"""A real OpenAI endpoint behind the stand-in, which can then record it. The key stays in the host."""

import json
from dataclasses import dataclass, field

import urllib3

from verify_claims._models import responses, wire
from verify_claims._models.accounts import worth_hiding
from verify_claims._models.chat import Reply, Request


@dataclass(frozen=True)
class Upstream:
    base_url: str
    api_key: str = field(repr=False)
    timeout: float = 60
    model: str | None = None
    """Replaces the model that the client names."""

    def answer(self, request: Request) -> Reply:
        """One attempt: a failure is passed on, and the client retries as it would have."""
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
            return Reply(status=502, text=self._blanked(f"the provider did not answer: {error!r}"))
        status, text = response.status, response.data.decode(errors="replace")
        if status != 200:
            return Reply(status=status if status >= 400 else 502, text=self._blanked(text)[:500])
        try:
            return read(json.loads(self._blanked(text)))
        except (ValueError, LookupError, TypeError, AttributeError):
            return Reply(
                status=502, text=f"the provider's reply is no completion: {self._blanked(text)[:200]}"
            )

    def _blanked(self, text: str) -> str:
        return text.replace(self.api_key, "***") if worth_hiding([self.api_key]) else text
