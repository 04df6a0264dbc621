"""Which variables are plainly harmless, and the texts by which a secret could show in a report."""

import base64
import json
import os
import re
from collections.abc import Iterator
from urllib.parse import quote, quote_plus, unquote

_SECRET_WORDS = r"""KEY(?!WORD)|SECRET|TOKEN(?!S|IZER|_?(LIMIT|BUDGET|COUNT))|PASS(?!ES|AGE|THROUGH)|PWD
    |CREDENTIAL|CREDS|AUTH(?!OR(?!IZ))|DSN|HOOK|CONN(ECTION)?(_?STR|$)|SIGNATURE|PRIVATE|COOKIE|BEARER
    |(?<![A-Z])(PW|PIN|OTP|CVV|PAT|SIG|SALT|JWT|PEPPER)(?![A-Z])"""
_SECRET_NAME = re.compile(_SECRET_WORDS, re.IGNORECASE | re.VERBOSE)
_SETTING_WORDS = """BACKEND|CHANNEL|COLOU?R|COUNTRY|CURRENCY|DEBUG|DEPLOYMENT|EFFORT|ENCODING|ENGINE|ENV
    |ENVIRONMENT|FEATURES?|FLAGS?|FORMAT|LANG|LANGUAGE|LEVEL|LLM|LOCALE|LOCATION|LOGLEVEL|METHOD|MODE|MODEL
    |PLAN|POLICY|PROFILE|PROVIDER|REGION|ROLE|STAGE|STATUS|STRATEGY|STYLE|THEME|TIER|TIMEZONE|TOKENIZER|TONE
    |TYPE|TZ|UNITS?|VARIANT|VERSION|ZONE"""
_SETTING_NAME = re.compile(rf"(?<![A-Z])({_SETTING_WORDS})(_(NAME|ID))?$", re.IGNORECASE | re.VERBOSE)
_AMOUNT_WORDS = "MAX|MIN|LIMIT|SIZE|BYTES|TIMEOUT|TTL|SECONDS|MS|SEED|BUDGET|THRESHOLD|TOKENS|COUNT"
_AMOUNT_NAME = re.compile(rf"(?<![A-Z])({_AMOUNT_WORDS})(?![A-Z])", re.IGNORECASE)
# A name such as AUTH_MODE says how a secret is used, and holds no secret.
_KIND_NAME = re.compile(r"_(MODE|TYPE|METHOD|PROVIDER)$", re.IGNORECASE)
_SWITCH = re.compile(r"|true|false|yes|no|on|off|none|null|0|1", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d{1,5}(\.\d{1,6})?(e-?\d)?(ms|[smhd%])?")
_WORDS = re.compile(r"(?!.*://)(?:(?:[A-Za-z]{1,14}|[A-Za-z]{0,5}\d{1,8}[A-Za-z]{0,2})(?:[-_.:/, ]+|$)){1,8}")
_LOOPBACK = re.compile(r"(https?://)?(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/(api/?)?(v\d)?/?)?")
# The outcomes and roles in an event log. Blanking them would change what a run is seen to do.
_OUR_WORDS = {"completed", "failed", "paused", "rejected", "user", "assistant", "system", "tool", "human"}

# scheme://user:PASSWORD@host, and Go's and Oracle's user:PASSWORD@host and user/PASSWORD@host
_LOGIN = re.compile(r"(?:://|^|:thin:)(?![\w+]+://)(?!jdbc:)([^\s:/@]*)[:/](\S+)@")
_PAIR = re.compile(r"""([\w.-]+)["']?\s*[=:]\s*(?=("(?:\\.|[^"])*"|'(?:\\.|[^'])*'|\{[^}]*\}|[^\s;&,]+))""")
_HOST = re.compile(r"(?<=://)[^/@\s]+(?=/|$)|(?<=@)[^/@\s]+(?=/|$)")
_RANDOM = re.compile(r"(?=[\w-]*\d)(?=[\w-]*[A-Za-z])[\w-]{8,}|[\w-]{20,}")
_CONNECTION = re.compile(r"^(?!https?://)[\w+:]+://|^https?://\S*(hook|[?&](code|sig)=)", re.IGNORECASE)
_KEY_PREFIX = re.compile(r"\b(sk|pk|rk|lsv2|ghp|gho|glpat|xox\w|hf|tvly|gsk)[-_][\w-]{8,}|PRIVATE KEY")
_LONG_TOKEN = re.compile(r"(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{20,}")


def is_harmless(name: str, value: str) -> bool:
    """Return whether both the name and the value show that the variable is no secret."""
    if _SWITCH.fullmatch(value) or (_AMOUNT_NAME.search(name) and _NUMBER.fullmatch(value)):
        return True
    if _SECRET_NAME.search(name) and not _KIND_NAME.search(name):
        return False
    return bool(
        _NUMBER.fullmatch(value)
        or (_AMOUNT_NAME.search(name) and re.fullmatch(r"\d{1,12}", value))
        or (_SETTING_NAME.search(name) and _WORDS.fullmatch(value) and not _KEY_PREFIX.search(value))
        or re.fullmatch(r"[A-Za-z]{1,3}", value)
        or value in _OUR_WORDS
        or _LOOPBACK.fullmatch(value)
        or (value.startswith(("/", "./", "../")) and os.path.lexists(value))
    )


def looks_secret(name: str, value: str) -> bool:
    """Return whether the name or the value shows a credential. Most unknown variables show none."""
    patterns = (_CONNECTION, _KEY_PREFIX, _LONG_TOKEN)
    has_sign = _SECRET_NAME.search(name) or any(_passwords(value)) or any(p.search(value) for p in patterns)
    return bool(has_sign) and not is_harmless(name, value)


def spellings(value: str) -> list[str]:
    """Return the value, then its secret parts, each as written and as programs commonly encode it."""
    parts = [value, value.strip(), *_passwords(value), *_RANDOM.findall(_HOST.sub(" ", value))]
    parts += [line for line in value.splitlines() if len(line) >= 16 and not line.startswith("-----")]
    parts += [unquote(part) for part in parts]
    logins = [unquote(f"{user}:{password}") for user, password in _LOGIN.findall(value)]
    encoded = [base64.b64encode(text.encode(errors="replace")).decode() for text in (value, *logins)]
    return list(dict.fromkeys([*(text for part in parts for text in _encodings(part)), *encoded]))


def _encodings(text: str) -> Iterator[str]:
    yield text
    yield from (encode(text, safe="", errors="replace") for encode in (quote, quote_plus))
    yield quote(text, errors="replace")
    # A tool's result, and the id of its call, are JSON in a text.
    yield from (json.dumps(text, ensure_ascii=only)[1:-1] for only in (True, False))
    yield repr(text)[1:-1]


def _passwords(value: str) -> Iterator[str]:
    yield from (password for _, password in _LOGIN.findall(value))
    yield from re.findall(r"(?i)^(?:bearer|basic|token) +(\S+)$", value)
    yield from re.findall(r"^https?://([^\s:/@]+)@", value)
    for key, written in _PAIR.findall(value):
        if _SECRET_NAME.search(key) and not written.startswith("//"):
            yield re.sub(r"\\(.)", r"\1", written[1:-1]) if written[0] in "\"'{" else written
    # In ODBC's and .NET's spelling, a password runs on to the semicolon.
    yield from re.findall(r"(?i)(?:^|;) *(?:password|pwd) *= *([^;]+)", value)
    if re.match(r"https?://\S*hook", value, re.IGNORECASE):
        yield from re.findall(r"//[^/]+(/\S{8,})", value)
        yield from re.findall(r"//[^/]+/(?:\S*/)?(?!\w*hook)([^/?\s]{8,})(?:\?\S*)?$", value)
