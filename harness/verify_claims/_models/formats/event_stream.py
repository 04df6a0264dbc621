"""AWS's binary event stream. An event is an object whose only key is the event's type."""

import json
import struct
import zlib
from collections.abc import Iterator

from verify_claims._models.formats.base import Json

CONTENT_TYPE = "application/vnd.amazon.eventstream"
_STRING = 7


def encode(event: Json) -> bytes:
    ((name, facts),) = event.items()
    kind = "exception" if name.endswith("Exception") else "event"
    fields = {f":{kind}-type": name, ":content-type": "application/json", ":message-type": kind}
    headers = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", _STRING, len(value)) + value.encode()
        for key, value in fields.items()
    )
    payload = json.dumps(facts).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    return _with_checksum(_with_checksum(prelude) + headers + payload)


def decode(data: bytes) -> Iterator[Json]:
    start = 0
    while start + 16 <= len(data):
        size, header_size = struct.unpack_from(">II", data, start)
        at, payload, fields = start + 12, start + 12 + header_size, {}
        while at < payload:  # Bedrock's headers are all strings
            value = at + 1 + data[at] + 3
            end = value + int.from_bytes(data[value - 2 : value], "big")
            fields[data[at + 1 : value - 3]], at = data[value:end].decode(), end
        name = fields.get(b":event-type") or fields[b":exception-type"]
        yield {name: json.loads(data[payload : start + size - 4])}
        start += size


def _with_checksum(data: bytes) -> bytes:
    return data + struct.pack(">I", zlib.crc32(data))
