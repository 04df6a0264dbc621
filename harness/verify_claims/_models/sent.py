"""An HTTP request as a client sent it, before it is known to be for a model."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Sent:
    method: str
    target: str
    """The path and the query, still quoted, since a signature covers them so."""
    headers: Mapping[str, str] = field(repr=False)
    """By lower-case name."""
    data: bytes = field(repr=False)
    origin: str = ""
    """The scheme, host and port that the app addressed. It is empty if that was the mock server itself."""
    mentioned: Callable[[], list[str]] = field(default=list, repr=False)
    """Returns the local models that the app names, since a client may check that its model is listed."""

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.target.partition("?")[2]))

    @property
    def host(self) -> str:
        return urlsplit(self.origin).netloc

    @cached_property
    def body(self) -> dict[str, Any]:
        """The JSON object in the body, or an empty one."""
        try:
            found = json.loads(self.data)
        except (ValueError, RecursionError):
            return {}
        return found if isinstance(found, dict) else {}

    def posts(self, ending: str, *keys: str) -> bool:
        """Return whether this posts to such a path. Other services share paths, so the body must fit too."""
        fits = not self.origin or all(key in self.body for key in keys)
        return self.method == "POST" and self.path.endswith(ending) and fits


def origin_of(url: str) -> str:
    """Return the URL's scheme, host and port, without credentials or a default port."""
    parts = urlsplit(url)
    address = parts.netloc.rpartition("@")[2].lower()
    return f"{parts.scheme}://{address.removesuffix(':443' if parts.scheme == 'https' else ':80')}"
