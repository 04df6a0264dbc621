"""OpenAI, through Pydantic AI. It has no provider for OCI."""

from __future__ import annotations

from collections.abc import Callable

from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from verify_claims_adapters.models.one_loop import on_one_loop
from verify_claims_adapters.models.openai_sdk import async_client
from verify_claims_adapters.models.settings import OpenAISettings, require_endpoint


def connect_openai(settings: OpenAISettings) -> Callable[[str], str]:
    # The provider has no setting for retries, so it is given a client.
    client = async_client(settings)
    provider = OpenAIProvider(openai_client=client)
    require_endpoint(provider.base_url, settings["base_url"])
    model = OpenAIChatModel(settings["model"], provider=provider)
    agent = Agent(model, model_settings={"temperature": settings["temperature"]})

    async def ask(prompt: str) -> str:
        return str((await agent.run(prompt)).output)

    return on_one_loop(ask)
