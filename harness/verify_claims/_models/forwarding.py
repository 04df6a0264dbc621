"""Forwarding an app's requests to the provider that it addressed. The app never gets the key."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode

import urllib3

from verify_claims._errors import InputError
from verify_claims._models import providers
from verify_claims._models.accounts import redactable_secrets
from verify_claims._models.chat import Reply, Request, Response
from verify_claims._models.formats.base import Format
from verify_claims._models.formats.registry import format_of

_PASSED_HEADERS = ("anthropic-version", "anthropic-beta", "openai-beta")
_PASSED_QUERY = ("api-version", "alt", "beta")
# Other headers, such as cookies and the organization, identify the account.
_KEPT_HEADERS = re.compile(
    r"content-type|x-should-retry|x-amzn-errortype|.*(retry-after|ratelimit|request-?id).*"
)


@dataclass(frozen=True)
class Upstream:
    env: Mapping[str, str] = field(repr=False)
    """The user's variables, which hold the keys and the endpoints."""
    timeout: float = 60
    provider: str | None = None
    """The only provider that may be asked, if the user named one."""
    model: str | None = None
    """Replaces the chat model that the client names."""

    def answer(self, request: Request) -> Reply:
        """Forward the request once. A failure is passed on, so the client retries as it normally would."""
        sent, model = request.sent, None if request.embedding else self.model
        format_ = sent and format_of(sent)
        assert sent and format_
        body = json.dumps(format_.forwarded(sent, model)).encode()
        try:
            provider, url = providers.addressed(sent, format_, self.env)
            if self.provider not in (None, provider.name):
                raise InputError(f"it is for {provider.name}, not for {self.provider}. Give --model live")
            route = providers.route(provider, url, sent, format_, self.env)
            headers = {"content-type": "application/json"} | route.authorize(body)
        except InputError as error:
            return Reply(status=403, text=f"the app's request was not sent: {str(error).rstrip('.')}.")
        query = urlencode({name: value for name, value in sent.query.items() if name in _PASSED_QUERY})
        try:
            got = urllib3.request(
                "POST",
                f"{url}?{query}" if query else url,
                body=body,
                headers={name: sent.headers[name] for name in _PASSED_HEADERS if name in sent.headers}
                | headers,
                timeout=self.timeout,
                redirect=False,  # the key must never follow a redirect
                retries=False,
            )
        except urllib3.exceptions.HTTPError as error:
            return Reply(status=502, text=_redact(f"the provider did not answer: {error!r}", route))
        asked = f"{provider.name}:{model or request.parameters.get('model')}"
        return _read(got, format_, request, route, asked)


def _read(
    got: urllib3.BaseHTTPResponse, format_: Format, request: Request, route: providers.Route, asked: str
) -> Reply:
    text = _redact(got.data.decode(errors="replace"), route)
    headers = {
        k.lower(): _redact(v, route) for k, v in got.headers.items() if _KEPT_HEADERS.fullmatch(k.lower())
    }
    reply = Reply(status=got.status, text=text[:500])
    if got.status < 400:
        try:
            if got.status != 200:
                raise ValueError(got.status)
            if request.stream:
                text = _redact(format_.stream_as_text(got.data), route)
            parts = format_.unframe(text) if request.stream else [json.loads(text)]
            # A stream may end in an error, which the client must meet as the provider sent it.
            reply = format_.read_reply([part for part in parts if not part.get("error")])
        except (ValueError, LookupError, TypeError, AttributeError):
            return Reply(status=502, text=f"the provider's reply is not in its format: {text[:200]}")
    response = Response(form=format_.form(request), model=asked, headers=headers, body=text)
    return reply.model_copy(update={"response": response})


def _redact(text: str, route: providers.Route) -> str:
    for secret in redactable_secrets(list(route.secrets)):
        text = text.replace(secret, "***")
    return text
