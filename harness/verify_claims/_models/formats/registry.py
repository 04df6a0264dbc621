"""Every wire format. The first that matches a request has it."""

from verify_claims._models.formats import (
    anthropic,
    bedrock,
    gemini,
    oci,
    ollama,
    openai_chat,
    openai_responses,
)
from verify_claims._models.formats.base import Format
from verify_claims._models.sent import Sent

FORMATS: tuple[Format, ...] = (
    ollama.Chat(),
    ollama.Generate(),
    ollama.Embeddings(),
    anthropic.Messages(),
    gemini.Content(),
    gemini.Embeddings(),
    bedrock.Converse(),
    bedrock.Claude(),
    bedrock.Embeddings(),
    oci.Chat(),
    oci.Embeddings(),
    openai_chat.Completions(),
    openai_chat.Embeddings(),
    openai_responses.Responses(),
)


def format_of(sent: Sent) -> Format | None:
    return next((format_ for format_ in FORMATS if format_.matches(sent)), None)
