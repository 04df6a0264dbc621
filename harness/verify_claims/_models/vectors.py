"""Embeddings that need no model. Texts that share words, or parts of words, are near each other."""

import math
import re
import zlib
from array import array
from collections import Counter

from verify_claims._models.chat import IDS_AND_TIMES, Message, Request

_MOST_DIMENSIONS = 16_384


def embedding_request(texts: list[object], parameters: dict[str, object]) -> Request:
    size = parameters.get("dimensions")
    if size is not None and not (isinstance(size, int) and 0 < size <= _MOST_DIMENSIONS):
        raise ValueError(f"dimensions must be from 1 to {_MOST_DIMENSIONS}")
    messages = [Message(role="input", content=text) for text in texts]
    return Request(messages=messages, parameters=parameters, embedding=True)


def vectors(request: Request, usual_size: int) -> list[list[float]]:
    size = request.parameters.get("dimensions") or usual_size
    return [embed(message.text, size) for message in request.messages]


def embed(text: str, size: int) -> list[float]:
    """Return a unit vector, by feature hashing."""
    text = IDS_AND_TIMES.sub("", text)  # these are new in each run, and would move every score
    words = re.findall(r"\w+", text.casefold())
    trigrams = (f"<{word}>"[start : start + 3] for word in words for start in range(len(word)))
    vector = [0.0] * size
    # The whole text is a feature too, so that a change of order or punctuation moves the vector.
    for feature, count in Counter([f"={text}", *words, *trigrams]).items():
        vector[zlib.crc32(feature.encode(errors="replace")) % size] += math.sqrt(count)
    length = math.hypot(*vector)
    return array("f", (part / length for part in vector)).tolist()  # as precise as the base64 form
