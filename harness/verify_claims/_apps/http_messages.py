"""HTTP requests and replies in the form in which they are compared and recorded: without credentials."""

import base64
import contextlib
import hashlib
import io
import json
import re
import zlib
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from werkzeug.formparser import FormDataParser
from werkzeug.http import parse_options_header

from verify_claims._models.web import WebReply, WebRequest

BLANK = "***"
# These match a field's name in lower case, without punctuation.
_CREDENTIAL = re.compile(
    r"(api|access|secret|private|subscription|app|auth|license|consumer)key(id)?$|secret$|passw(or)?d$"
    r"|(api|access|auth|refresh|bearer|security|session|bot|^id|^)token$|credentials?$|authorization$"
    r"|^(auth|pwd|jwt|clientassertion)$"
)
_QUERY_CREDENTIAL = re.compile(r"^(key|appid|sig)$|signature$")
_MAYBE_CREDENTIAL = re.compile(r"(key|token)$")
_NO_CREDENTIAL = re.compile(r"idempot|page|next|cursor|continu|sort|partition|cache|dedup|primary|row")
_RANDOM = re.compile(r"[\w+=-]{16,}|eyJ[\w.-]+")
# No service issues such a key, and a developer's placeholder says what it is.
_WORD = r"(?:[A-Z]?[a-z]{2,13}|[A-Z]{2,14})"
_WORDS = re.compile(rf"{_WORD}(?:[-_.:/ ](?:{_WORD}|\d{{1,6}}))*")
_PLACEHOLDER = re.compile(
    r"(?i)key|token|secret|pass|change.?me|(?<![a-z])(test|dev|demo|fake|dummy)(?![a-z])"
)
_TICKER = re.compile(r"[A-Z]{2,5}")
_KEPT_HEADERS = ("content-type", "content-encoding", "location", "link", "retry-after")


def read_request(method: str, url: str, content_type: str, body: bytes, place: str = "") -> WebRequest:
    return WebRequest(method=method, url=plain_url(url), body=_read_body(content_type, body), place=place)


def read_reply(status: int, headers: Mapping[str, str], body: bytes) -> WebReply:
    """Return a real service's reply. `headers` has names in lower case."""
    kept = {name: headers[name] for name in _KEPT_HEADERS if name in headers}
    if kept.get("content-encoding") in ("gzip", "deflate"):
        with contextlib.suppress(zlib.error):
            body = zlib.decompress(body, wbits=47)  # with either header
            del kept["content-encoding"]
    try:
        content = _parsed(body.decode())
    except UnicodeDecodeError:
        return WebReply(status=status, headers=kept, body=base64.b64encode(body).decode(), base64=True)
    return WebReply(status=status, headers=kept, body=_blanked(content, guess=False))


def plain_url(url: str) -> str:
    """Return the URL with its query decoded and sorted by name, and with no credentials."""
    parts = urlsplit(url)
    fields = [
        f"{_escaped(name)}={BLANK if value and _is_query_credential(name, value) else _escaped(value)}"
        for name, value in sorted(_split_query(parts.query), key=lambda field: field[0])
    ]
    host = parts.netloc.rpartition("@")[2].removesuffix(":443" if parts.scheme == "https" else ":80")
    return f"{parts.scheme}://{host}{parts.path or '/'}{'?' * bool(fields)}{'&'.join(fields)}"


def _split_query(text: str) -> list[tuple[str, str]]:
    return parse_qsl(text, keep_blank_values=True, errors="backslashreplace")


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("&", "%26").replace("+", "%2B")


def _read_body(content_type: str, body: bytes) -> Any:
    kind, options = parse_options_header(content_type)
    if not body:
        return None
    if kind == "multipart/form-data":
        _, form, files = FormDataParser().parse(io.BytesIO(body), kind, len(body), options)
        uploads = [
            (name, {"filename": file.filename, "content": _text(file.read())})
            for name, file in files.items(multi=True)
        ]
        if form or uploads:
            return _blanked(_by_name([*form.items(multi=True), *uploads]))
    if body.startswith(b"\x1f\x8b"):  # gzip's header holds the time
        with contextlib.suppress(zlib.error):
            body = zlib.decompress(body, wbits=31)
    content = _parsed(_text(body))
    # urllib calls any body a form, and aiohttp and requests give no type for a form that is text already.
    is_form = isinstance(content, str) and re.fullmatch(r"[\w.%\[\]-]+=[^&\s]*(&[^&=\s]+=[^&\s]*)*", content)
    return _blanked(_by_name(_split_query(content)) if is_form else content)


def _text(body: bytes) -> str:
    try:
        return body.decode()
    except UnicodeDecodeError:
        return f"{len(body)} bytes with the digest {base64.b32encode(hashlib.sha256(body).digest())[:16]!r}"


def _parsed(text: str) -> Any:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text), dict | list):
            return value
    return text


def _by_name(fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, list[Any]] = {}
    for name, value in fields:
        values.setdefault(name, []).append(value)
    return {name: items if items[1:] else items[0] for name, items in values.items()}


def _blanked(value: Any, *, guess: bool = True) -> Any:
    if isinstance(value, list):
        return [_blanked(item, guess=guess) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        name: BLANK if _is_credential(name, item, guess=guess) else _blanked(item, guess=guess)
        for name, item in value.items()
    }


def _is_credential(name: str, value: Any, *, guess: bool = True) -> bool:
    """A field such as `project_key` often holds data, which must be compared, so its value decides."""
    if not value or not isinstance(value, str):
        return False
    name = _letters(name)
    if _is_data(name, value):
        return False
    may_be = guess and _MAYBE_CREDENTIAL.search(name) and not _NO_CREDENTIAL.search(name)
    return bool(_CREDENTIAL.search(name) or (may_be and _RANDOM.fullmatch(value)))


def _is_query_credential(name: str, value: str) -> bool:
    is_named = _QUERY_CREDENTIAL.search(_letters(name)) and not _is_data(_letters(name), value)
    return bool(is_named) or _is_credential(name, value)


def _is_data(name: str, value: str) -> bool:
    """Return whether a name with two meanings has the harmless one, as in `key=theme` or `token=BTC`."""
    is_key = name.endswith("key") and not _CREDENTIAL.search(name) and _WORDS.fullmatch(value)
    return bool(is_key or (name == "token" and _TICKER.fullmatch(value))) and not _PLACEHOLDER.search(value)


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
