"""OpenAI and OCI, through Locus's own providers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from locus.core.messages import Message
from locus.models import get_model

from verify_claims_adapters.models.one_loop import on_one_loop
from verify_claims_adapters.models.settings import OCISettings, OpenAISettings, Settings, require_endpoint


def connect_openai(settings: OpenAISettings) -> Callable[[str], str]:
    return _connect(settings, settings["base_url"], api_key=settings["api_key"])


def connect_oci(settings: OCISettings) -> Callable[[str], str]:
    # Only `base_url` redirects this client. It accepts `service_endpoint` too, but ignores it.
    return _connect(
        settings,
        f"{settings['endpoint']}/openai/v1",
        profile=settings["profile"],
        config_file=settings["config_file"],
        compartment_id=settings["compartment_id"],
        region=settings["region"],
    )


def _connect(settings: Settings, base_url: str, **credentials: str) -> Callable[[str], str]:
    model: Any = get_model(
        f"{settings['provider']}:{settings['model']}",
        base_url=base_url,
        temperature=settings["temperature"],
        request_timeout=settings["timeout"],
        max_retries=settings["retries"],
        **credentials,
    )
    require_endpoint(getattr(model.config, "base_url", "an endpoint of its own choice"), base_url)

    async def ask(prompt: str) -> str:
        response = await model.complete([Message.user(prompt)])
        return response.message.content or ""

    return on_one_loop(ask)
