"""Model clients for OpenAI and OCI, through ADK's integrations. A target installs only what it uses."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

from google.adk.models.llm_request import LlmRequest
from google.genai import types

from verify_claims_adapters.models.one_loop import on_one_loop
from verify_claims_adapters.models.settings import OCISettings, OpenAISettings, Settings, require_endpoint


def connect_openai(settings: OpenAISettings) -> Callable[[str], str]:
    from google.adk.integrations.openai import OpenAILlm

    from verify_claims_adapters.models.openai_sdk import async_client

    # The timeout and the retries can be set only on the inner client.
    inner = async_client(settings)
    model = OpenAILlm(model=settings["model"], client=inner)
    require_endpoint(model.client.base_url, settings["base_url"])
    return _make_ask(model, settings)


def connect_oci(settings: OCISettings) -> Callable[[str], str]:
    from google.adk.integrations.oci import OCIGenAILlm

    from verify_claims_adapters.models.oci import is_dedicated, sdk_client

    model = OCIGenAILlm(
        model=settings["model"],
        endpoint_id=settings["model"] if is_dedicated(settings["model"]) else None,
        compartment_id=settings["compartment_id"],
        service_endpoint=settings["endpoint"],
    )
    # google-adk 2.17 cannot sign with a security token, and has no setting for the timeout or the retries.
    if not isinstance(vars(OCIGenAILlm).get("_oci_client"), cached_property):
        raise ValueError(
            "this release of ADK keeps its OCI client elsewhere, so its endpoint cannot be checked"
        )
    vars(model)["_oci_client"] = sdk_client(settings)
    return _make_ask(model, settings)


def _make_ask(model: Any, settings: Settings) -> Callable[[str], str]:
    async def ask(prompt: str) -> str:
        request = LlmRequest(
            model=settings["model"],
            contents=[types.UserContent(prompt)],
            config=types.GenerateContentConfig(temperature=settings["temperature"]),
        )
        (response,) = [response async for response in model.generate_content_async(request)]
        if response.error_code:
            raise RuntimeError(f"{response.error_code}: {response.error_message}")
        return "".join(part.text or "" for part in response.content.parts or [] if not part.thought)

    return on_one_loop(ask)
