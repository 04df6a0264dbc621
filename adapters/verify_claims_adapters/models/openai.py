"""OpenAI, through langchain-openai."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from langchain_core.output_parsers import StrOutputParser
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from verify_claims_adapters.models.settings import OpenAISettings, require_endpoint


def connect(settings: OpenAISettings, **more: Any) -> Callable[[str], str]:
    model = ChatOpenAI(
        model=settings["model"],
        temperature=settings["temperature"],
        api_key=SecretStr(settings["api_key"]),
        base_url=settings["base_url"],
        timeout=settings["timeout"],
        max_retries=settings["retries"],
        **more,
    )
    require_endpoint(model.root_client.base_url, settings["base_url"])
    parse = StrOutputParser()
    return lambda prompt: str(parse.invoke(model.invoke(prompt)))
