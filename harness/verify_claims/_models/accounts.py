"""A provider's endpoint and credentials, read from the environment before anything runs."""

import configparser
import re
import urllib.parse
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from verify_claims._errors import InputError, Place, shown, suggest
from verify_claims._files.text import read_text

_NO_ACCOUNT = "With --stand-in, no account is needed."
_OCI_FILES = ("key_file", "security_token_file")
# A local server takes any word as a key, and redacting "test" or "x" would garble what a check reports.
_SHORTEST_SECRET = 8


@dataclass(frozen=True)
class Account:
    settings: dict[str, str] = field(repr=False)
    """For OCI, `endpoint` is missing until the SDK has looked it up, unless the user gave one."""
    secrets: tuple[str, ...] = field(repr=False)
    reads: tuple[Path, ...] = ()
    """The files that the client opens."""

    @property
    def allow(self) -> tuple[str, ...]:
        """Return the endpoint as `HOST:PORT`, once it is known."""
        url = self.settings.get("base_url") or self.settings.get("endpoint")
        return (_address("the endpoint", url),) if url else ()


def checked_key(variable: str, env: Mapping[str, str]) -> str:
    if not (key := env.get(variable, "").strip()):
        raise InputError(f"{variable} is not set.")
    if not re.fullmatch(r"[!-~]+", key):
        raise InputError(f"{variable} holds a space or a character outside ASCII.")
    return key


def checked_url(variable: str, url: str) -> str:
    _address(variable, url)
    return url.rstrip("/")


def openai_account(env: Mapping[str, str]) -> Account:
    if not env.get("OPENAI_API_KEY", "").strip():
        raise InputError(f"--model openai: OPENAI_API_KEY is not set. {_NO_ACCOUNT}")
    key = checked_key("OPENAI_API_KEY", env)
    # A user who set only LangChain's variable for the base URL does not want the key sent to OpenAI.
    variable = next(
        (name for name in ("OPENAI_BASE_URL", "OPENAI_API_BASE") if env.get(name, "").strip()), ""
    )
    url = checked_url(variable, env[variable].strip() if variable else "https://api.openai.com/v1")
    return Account({"api_key": key, "base_url": url}, redactable_secrets([key]), _certificates(env))


def oci_account(env: Mapping[str, str], private: Path) -> Account:
    """Read the OCI account. Copy its profile to `private` with absolute paths: a check has another HOME."""
    (path, name), compartment = _chosen_profile(env), env.get("OCI_COMPARTMENT_ID", "").strip()
    missing = [] if compartment else ["OCI_COMPARTMENT_ID is not set"]
    if not path.is_file():
        missing.append(
            f'there is no {path} to hold OCI_PROFILE "{name}" (OCI_CONFIG_FILE names another file)'
        )
    if missing:
        raise InputError(f"--model oci: {', and '.join(missing)}. {_NO_ACCOUNT}")
    profile, secrets = oci_profile(env)
    region = (env.get("OCI_REGION") or profile.get("region", "")).strip()
    if not region:
        raise InputError(f'--model oci: OCI_REGION is not set, and the profile "{name}" has no region.')
    if not re.fullmatch(r"[a-z]{3}|[a-z]+(-[a-z0-9]+)+(\.[a-z0-9-]+)*", region, re.IGNORECASE):
        raise InputError(
            f'--model oci: "{region}" is no region. Set OCI_REGION to one such as us-chicago-1 or ord.'
        )
    if endpoint := env.get("OCI_ENDPOINT", "").strip().rstrip("/"):
        _address("OCI_ENDPOINT", endpoint)
    copy = private / "config"
    copy.touch(0o600)
    lines = (f"{key}={value}\n" for key, value in (profile | {"region": region}).items())
    copy.write_text("".join(["[DEFAULT]\n", *lines]), encoding="utf-8")
    settings = {"config_file": str(copy), "profile": "DEFAULT", "compartment_id": compartment}
    settings |= {"region": region} | ({"endpoint": endpoint} if endpoint else {})
    files = (Path(profile[key]) for key in _OCI_FILES if profile.get(key))
    return Account(settings, secrets, (copy, *files, *_certificates(env)))


def oci_profile(env: Mapping[str, str]) -> tuple[dict[str, str], tuple[str, ...]]:
    """Return the chosen profile, with absolute paths, and its secrets."""
    path, name = _chosen_profile(env)
    profile = _profile(path, name)
    secrets = [profile.get(key, "") for key in ("pass_phrase", "user", "fingerprint", "tenancy")]
    for key in filter(profile.get, _OCI_FILES):
        file = Path(profile[key]).expanduser().absolute()
        if not file.is_file():
            raise InputError(f'the {key} of the profile "{name}" is missing: {shown(file)}', Place(path))
        profile[key] = str(file)
        secrets += [line.strip() for line in read_text(file).splitlines() if not line.startswith("-----")]
    return profile, redactable_secrets(secrets)


def _chosen_profile(env: Mapping[str, str]) -> tuple[Path, str]:
    path = Path(env.get("OCI_CONFIG_FILE") or env.get("OCI_CLI_CONFIG_FILE") or "~/.oci/config")
    return path.expanduser(), env.get("OCI_PROFILE") or "DEFAULT"


def _certificates(env: Mapping[str, str]) -> tuple[Path, ...]:
    return tuple(Path(env[name]).absolute() for name in ("SSL_CERT_FILE", "SSL_CERT_DIR") if env.get(name))


def _profile(path: Path, name: str) -> dict[str, str]:
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(read_text(path))
    except configparser.Error as error:  # its message quotes the line, which may hold a secret
        line = getattr(error, "lineno", None) or getattr(error, "errors", [(None,)])[0][0]
        raise InputError(
            "expected a new [PROFILE], or a new key=value under one.", Place(path, line)
        ) from None
    names = [*(["DEFAULT"] if parser.defaults() else []), *parser.sections()]
    if name not in names:
        raise InputError(f'there is no profile "{name}". Set OCI_PROFILE.{suggest(name, names)}', Place(path))
    profile = dict(parser[name])
    needed = (
        ["key_file"] if profile.get("security_token_file") else ["key_file", "user", "fingerprint", "tenancy"]
    )
    if absent := [key for key in needed if not profile.get(key)]:
        raise InputError(f'the profile "{name}" has no {", ".join(absent)}.', Place(path))
    return profile


def _address(variable: str, url: str) -> str:
    """Return the URL's `HOST:PORT`. An error never quotes the URL, which may hold a secret."""
    try:
        parts = urllib.parse.urlsplit(url.strip())
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        usable = parts.scheme in ("http", "https") and parts.hostname
    except (ValueError, KeyError):
        usable = False
    if not usable:
        raise InputError(f"{variable} is not a URL. It should begin with https:// or http://.")
    if parts.username or parts.password or parts.query:
        raise InputError(f"{variable} holds a user, a password or a query. Give the endpoint alone.")
    return f"{parts.hostname}:{port}"


def redactable_secrets(secrets: list[str]) -> tuple[str, ...]:
    return tuple(secret for secret in secrets if len(secret) >= _SHORTEST_SECRET)
