"""Replies to an app's HTTP requests, as the user writes them."""

import re
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from verify_claims._apps.http_messages import plain_url
from verify_claims._files.schema import FileModel, Json, Text
from verify_claims._models.web import WebReply, WebRequest


def _check_url(url: str) -> str:
    if not url.startswith(("http://", "https://", "*")):
        raise ValueError(f'"{url}" is no URL. Begin it with https://, http:// or *.')
    return url


class HttpStub(FileModel):
    url: Annotated[str, AfterValidator(_check_url)]
    """`*` stands for any text. A request must have the query fields that are given, and may have more."""
    method: str | None = None
    sent: dict[str, Json] = Field(default_factory=dict)
    """Fields that the request's JSON or form must have."""
    status: int = Field(200, ge=200, le=599)
    headers: dict[str, Text] = Field(default_factory=dict)
    body: Json = None

    def applies(self, request: WebRequest) -> bool:
        address, _, fields = request.url.partition("?")
        wanted = self.url.partition("?")[0]
        wanted += "/" * (not urlsplit(wanted).path and not wanted.endswith("*"))
        query = plain_url(f"http://host/?{self.url.partition('?')[2]}").partition("?")[2]
        body: Any = request.body if isinstance(request.body, dict) else {}
        return (
            (self.method or request.method).upper() == request.method
            and _matches(wanted, address)
            and all(any(_matches(one, got) for got in fields.split("&")) for one in query.split("&") if one)
            and all(name in body and body[name] == value for name, value in self.sent.items())
        )

    @property
    def reply(self) -> WebReply:
        return WebReply(status=self.status, headers=self.headers, body=self.body)


def _matches(pattern: str, text: str) -> bool:
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text, re.DOTALL) is not None
