"""The OpenAI model client, through Agent Framework's own integration. The framework has none for OCI."""

from __future__ import annotations

from collections.abc import Callable

from agent_framework import Message
from agent_framework.openai import OpenAIChatCompletionClient

from verify_claims_adapters.models.one_loop import on_one_loop
from verify_claims_adapters.models.openai_sdk import async_client
from verify_claims_adapters.models.settings import OpenAISettings, require_endpoint


def connect_openai(settings: OpenAISettings) -> Callable[[str], str]:
    # The timeout and the retries can be set only on the inner client.
    inner = async_client(settings)
    model = OpenAIChatCompletionClient(settings["model"], async_client=inner)
    require_endpoint(model.client.base_url, settings["base_url"])

    async def ask(prompt: str) -> str:
        options = {"temperature": settings["temperature"]}
        response = await model.get_response([Message("user", [prompt])], options=options)
        return str(response.text)

    return on_one_loop(ask)
