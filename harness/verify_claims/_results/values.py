"""Compare and format JSON values."""

import json
from typing import Any

from verify_claims._wording import shortened

ABSENT = "(absent)"


def canonical(value: Any) -> str:
    """Return equal text for equal values. As in JSON, 1 equals 1.0, and differs from true."""
    return json.dumps(_whole(value), sort_keys=True)


def _whole(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def brief(value: Any, limit: int = 200) -> str:
    if value == ABSENT:
        return "absent"
    return shortened(json.dumps(value, ensure_ascii=False), limit)
