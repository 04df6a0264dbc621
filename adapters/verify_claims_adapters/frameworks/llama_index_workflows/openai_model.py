"""OpenAI, through LlamaIndex's own integration."""

from __future__ import annotations

from collections.abc import Callable

import openai
from llama_index.llms.openai import OpenAI

from verify_claims_adapters.models.settings import OpenAISettings, require_endpoint


def connect(settings: OpenAISettings) -> Callable[[str], str]:
    # LlamaIndex applies `max_retries` both in the client and around it, so set retries on the client only.
    client = openai.OpenAI(
        api_key=settings["api_key"],
        base_url=settings["base_url"],
        timeout=settings["timeout"],
        max_retries=settings["retries"],
    )
    model = OpenAI(
        model=settings["model"],
        temperature=settings["temperature"],
        api_key=settings["api_key"],
        api_base=settings["base_url"],
        max_retries=0,
        openai_client=client,
    )
    require_endpoint(model.api_base, settings["base_url"])
    return lambda prompt: str(model.complete(prompt).text or "")
