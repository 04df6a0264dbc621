"""A vocabulary for tiktoken, which would download its own. Its tokens are shorter than OpenAI's."""

import functools
import itertools
import string
import sys
import types
from typing import Any

# Above the ids of any real vocabulary, so that the host can tell these ids apart and decode them.
_FIRST_ID = 1_000_000
_MODULE = "tiktoken_ext.openai_public"
_ENCODINGS = ("gpt2", "r50k_base", "p50k_base", "p50k_edit", "cl100k_base", "o200k_base", "o200k_harmony")
_SPECIAL = ("<|endoftext|>", "<|fim_prefix|>", "<|fim_middle|>", "<|fim_suffix|>", "<|endofprompt|>")


def replace_vocabularies() -> None:
    """Take the place of the plugin in which tiktoken looks up its encodings."""
    module = types.ModuleType(_MODULE)
    constructors = {name: functools.partial(_encoding, name) for name in _ENCODINGS}
    vars(module).update(constructors, ENCODING_CONSTRUCTORS=constructors)
    sys.modules[_MODULE] = module


def decode(ids: list[int]) -> str | None:
    """Return the text, or None if the ids are of another vocabulary."""
    tokens = [*_tokens(), *map(str.encode, _SPECIAL)]
    if not all(0 <= number - _FIRST_ID < len(tokens) for number in ids):
        return None
    return b"".join(tokens[number - _FIRST_ID] for number in ids).decode(errors="replace")


@functools.cache
def _tokens() -> list[bytes]:
    letters = string.ascii_lowercase.encode()
    pairs = itertools.product(b" " + letters, letters)
    triples = itertools.product(b" " + letters, letters, letters)
    return [*(bytes([byte]) for byte in range(256)), *map(bytes, pairs), *map(bytes, triples)]


def _encoding(name: str) -> dict[str, Any]:
    return {
        "name": name,
        "pat_str": r" ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+",
        "mergeable_ranks": dict(zip(_tokens(), itertools.count(_FIRST_ID))),
        "special_tokens": dict(zip(_SPECIAL, itertools.count(_FIRST_ID + len(_tokens())))),
    }
