"""Creates OpenAI's own client, for frameworks that offer no other way to set the timeout and retries."""

from __future__ import annotations

from openai import AsyncOpenAI

from verify_claims_adapters.models.settings import OpenAISettings


def async_client(settings: OpenAISettings) -> AsyncOpenAI:
    return AsyncOpenAI(
        api_key=settings["api_key"],
        base_url=settings["base_url"],
        timeout=settings["timeout"],
        max_retries=settings["retries"],
    )
