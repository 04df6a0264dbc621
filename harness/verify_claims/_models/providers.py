"""The providers that an app can be recorded with. A key goes only to the endpoint that it is for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from verify_claims._errors import InputError
from verify_claims._models import signing
from verify_claims._models.accounts import checked_key, checked_url, oci_profile
from verify_claims._models.formats.base import Format
from verify_claims._models.sent import Sent, origin_of


@dataclass(frozen=True)
class Provider:
    name: str
    home: str
    """A pattern for the base URL that its clients use by default."""
    keys: tuple[str, ...]
    """The variables that may hold the key."""
    bases: tuple[str, ...] = ()
    """The variables by which its clients are given another base URL. The key is then that endpoint's."""


@dataclass(frozen=True)
class Route:
    url: str
    authorize: Callable[[bytes], dict[str, str]] = field(repr=False)
    """Returns the headers that authenticate a body."""
    secrets: tuple[str, ...] = field(repr=False)


def _hosted(name: str, home: str, *bases: str) -> Provider:
    return Provider(name, re.escape(f"https://{home}"), (f"{name.upper()}_API_KEY",), bases)


PROVIDERS = (
    _hosted("openai", "api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_BASE"),
    _hosted("anthropic", "api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"),
    _hosted("groq", "api.groq.com", "GROQ_BASE_URL", "GROQ_API_BASE"),
    _hosted("openrouter", "openrouter.ai/api/v1", "OPENROUTER_API_BASE"),
    _hosted("mistral", "api.mistral.ai/v1", "MISTRAL_BASE_URL"),
    _hosted("perplexity", "api.perplexity.ai", "PERPLEXITY_BASE_URL"),
    _hosted("xai", "api.x.ai/v1", "XAI_API_BASE"),
    _hosted("together", "api.together.xyz/v1", "TOGETHER_API_BASE"),
    _hosted("fireworks", "api.fireworks.ai/inference/v1", "FIREWORKS_API_BASE"),
    Provider("deepseek", r"https://api\.deepseek\.com(/v1)?", ("DEEPSEEK_API_KEY",), ("DEEPSEEK_API_BASE",)),
    # Anyone can own a host under Azure's domain, so only the user's own endpoint is Azure's.
    Provider("azure", r"azure:", ("AZURE_OPENAI_API_KEY",), ("AZURE_OPENAI_ENDPOINT",)),
    Provider(
        "gemini",
        r"https://generativelanguage\.googleapis\.com",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        ("GOOGLE_GEMINI_BASE_URL",),
    ),
    Provider("ollama", r"http://(localhost|127\.0\.0\.1):11434", (), ("OLLAMA_HOST",)),
    Provider(
        "bedrock",
        r"https://bedrock-runtime\.(?P<region>[a-z]{2}(-[a-z]+)+-\d)\.amazonaws\.com",
        ("AWS_BEARER_TOKEN_BEDROCK", "AWS_SECRET_ACCESS_KEY"),
        ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME",),
    ),
    Provider(
        "oci", r"https://inference\.generativeai\.[a-z0-9-]+\.oci\.oraclecloud\.com", (), ("OCI_ENDPOINT",)
    ),
)


def addressed(sent: Sent, format_: Format, env: Mapping[str, str]) -> tuple[Provider, str]:
    """Return the provider that the app addressed, and the URL to ask. Raise InputError if it is unknown."""
    # The mock server stands in for the two endpoints that an app's variables name.
    default = "azure:" if sent.path.startswith("/openai/") else "https://api.openai.com"
    url = (sent.origin or default) + sent.path
    for provider in PROVIDERS:
        if home := re.match(f"(?:{provider.home})(?=/)", url):
            base = _base(provider, env)
            if not base and provider.name == "azure":
                raise InputError("AZURE_OPENAI_ENDPOINT is not set")
            return provider, (base or home[0]) + url[home.end() :]
    # One gateway may serve several providers, each with a key of its own.
    for provider in sorted(PROVIDERS, key=lambda provider: provider.name != format_.provider):
        if (base := _base(provider, env)) and origin_of(base) == sent.origin:
            return provider, url
    variable = next(provider.bases[0] for provider in PROVIDERS if provider.name == format_.provider)
    raise InputError(f"no key is known to be for {sent.host}. Name that endpoint in {variable}")


def route(provider: Provider, url: str, sent: Sent, format_: Format, env: Mapping[str, str]) -> Route:
    """Return how to ask the provider. Raise InputError if its credentials are missing."""
    if provider.name == "oci":
        profile, secrets = oci_profile(env)
        return Route(url, lambda body: signing.for_oci(url, body, profile), secrets)
    if not provider.keys:
        return Route(url, lambda _: {}, ())
    variable = next((name for name in provider.keys if env.get(name, "").strip()), provider.keys[0])
    key = checked_key(variable, env)
    if variable == "AWS_SECRET_ACCESS_KEY":
        home = re.match(provider.home, sent.origin)
        region = (
            home["region"] if home else env.get("AWS_REGION") or env.get("AWS_DEFAULT_REGION", "us-east-1")
        )
        keys = checked_key("AWS_ACCESS_KEY_ID", env), key, env.get("AWS_SESSION_TOKEN", "").strip()
        return Route(url, lambda body: signing.for_aws(url, body, region, *keys), keys)
    headers = {"api-key": key} if provider.name == "azure" else format_.credentials(key)
    return Route(url, lambda _: headers, (key,))


def _base(provider: Provider, env: Mapping[str, str]) -> str | None:
    for variable in provider.bases:
        if url := env.get(variable, "").strip():
            if provider.name == "ollama" and "://" not in url:  # its clients take HOST and HOST:PORT
                url = f"http://{url}" if ":" in url else f"http://{url}:11434"
            return checked_url(variable, url)
    return None
