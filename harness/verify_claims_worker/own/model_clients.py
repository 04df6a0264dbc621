"""Lets model clients work offline that would download a tokenizer, or speak gRPC."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any

from verify_claims_worker.own import tokenizer
from verify_claims_worker.own.import_hooks import when_imported

_GEMINI_CALLS = ("generate_content", "embed_content", "batch_embed_contents", "count_tokens")


def prepare() -> None:
    tokenizer.replace_vocabularies()
    when_imported("google.ai.generativelanguage_v1beta.services.generative_service", _use_rest)


def _use_rest(service: Any) -> None:
    """Give Gemini's older clients, such as langchain-google-genai 2 and 3, their own REST transport."""
    transports = service.GenerativeServiceClient._transport_registry
    transports.update(dict.fromkeys(transports, transports["rest"]))

    # That transport is synchronous, so the asynchronous client must call it in a thread.
    def in_thread(name: str) -> Callable[..., Any]:
        async def call(client: Any, *arguments: Any, **keywords: Any) -> Any:
            return await asyncio.to_thread(getattr(client._client, name), *arguments, **keywords)

        return call

    async def stream(client: Any, *arguments: Any, **keywords: Any) -> AsyncIterator[Any]:
        received = await in_thread("stream_generate_content")(client, *arguments, **keywords)

        async def chunks() -> AsyncIterator[Any]:
            for chunk in received:
                yield chunk

        return chunks()

    service.GenerativeServiceAsyncClient.stream_generate_content = stream
    for name in _GEMINI_CALLS:
        setattr(service.GenerativeServiceAsyncClient, name, in_thread(name))
