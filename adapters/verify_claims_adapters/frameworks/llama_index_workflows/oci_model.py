"""OCI Generative AI, through LlamaIndex's own integration."""

from __future__ import annotations

from collections.abc import Callable

from llama_index.llms.oci_genai import OCIGenAI

from verify_claims_adapters.models.oci import sdk_client
from verify_claims_adapters.models.settings import OCISettings

_CONTEXT_SIZE = 128_000
"""LlamaIndex needs a context size for a model that is not on its list. The value is never sent."""


def connect(settings: OCISettings) -> Callable[[str], str]:
    model = OCIGenAI(
        model=settings["model"],
        temperature=settings["temperature"],
        compartment_id=settings["compartment_id"],
        context_size=_CONTEXT_SIZE,
        # "meta" is LlamaIndex's name for the generic request format, which every vendor but Cohere uses.
        provider="cohere" if settings["model"].startswith("cohere.") else "meta",
        # LlamaIndex's own client has a fixed timeout, and makes 8 attempts.
        client=sdk_client(settings),
    )
    return lambda prompt: str(model.complete(prompt).text or "")
