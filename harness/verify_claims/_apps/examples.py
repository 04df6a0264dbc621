"""Values that fit a JSON Schema."""

import functools
import math
import random
import re
from decimal import Decimal
from typing import Any

Schema = dict[str, Any]

_LONGEST = 160
_DEEPEST = 8
FORMATS = {
    "date": "2000-01-01",
    "date-time": "2000-01-01T00:00:00Z",
    "time": "00:00:00",
    "duration": "P1D",
    "email": "someone@example.invalid",
    "hostname": "example.invalid",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.invalid/",
    "uuid": "00000000-0000-4000-8000-000000000000",
}


def resolved(schema: Any, root: Schema) -> Schema:
    """Return the schema with its `$ref` and `allOf` merged in."""
    if not isinstance(schema, dict):
        return {}
    merged = {key: value for key, value in schema.items() if key not in ("$ref", "allOf")}
    if "$ref" in schema:
        found: Any = root
        for key in schema["$ref"].split("/")[1:]:
            found = dict(enumerate(found)).get(int(key)) if isinstance(found, list) else found.get(key)
            found = found if isinstance(found, dict | list) else {}
        merged = (found if isinstance(found, dict) else {}) | merged
    for part in schema.get("allOf", ()):
        merged = resolved(part, root) | merged
    return merged


def alternatives(schema: Schema) -> list[Schema]:
    """Return the members of a union, or nothing for any other schema."""
    if isinstance(kinds := schema.get("type"), list):
        return [schema | {"type": kind} for kind in kinds]
    return list(schema.get("anyOf") or schema.get("oneOf") or ())


def choices(schema: Schema) -> list[Any]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum") or ())


def fits(value: Any, schema: Schema) -> bool:
    """Return whether a number, a text or a list keeps the schema's own limits. Members are not looked at."""
    if choices(schema):
        return value in choices(schema)
    if isinstance(value, str):
        is_sized = schema.get("minLength", 0) <= len(value) <= schema.get("maxLength", math.inf)
        return is_sized and _matches(schema.get("pattern", ""), value)
    if isinstance(value, list):
        return bool(schema.get("minItems", 0) <= len(value) <= schema.get("maxItems", math.inf))
    if type(value) not in (int, float):
        return True
    return bool(
        schema.get("minimum", -math.inf) <= value <= schema.get("maximum", math.inf)
        and schema.get("exclusiveMinimum", -math.inf) < value < schema.get("exclusiveMaximum", math.inf)
        and (schema.get("type") != "integer" or isinstance(value, int))
        and not ((step := schema.get("multipleOf")) and Decimal(str(value)) % Decimal(str(step)))
    )


def _matches(pattern: str, text: str) -> bool:
    try:
        return re.search(pattern, text) is not None
    except re.error:  # another language's syntax
        return True


@functools.lru_cache(maxsize=1000)
def matching(pattern: str) -> list[str]:
    """Return some texts that the regular expression matches, the shortest first."""
    from rstr.xeger import Xeger

    try:
        generator = Xeger(random.Random(0))
        texts = {generator.xeger(pattern) for _ in range(30)}
    except (re.error, LookupError, ValueError):  # syntax that rstr does not know
        return []
    return sorted((text for text in texts if re.search(pattern, text)), key=lambda text: (len(text), text))


class Example:
    """Builds one value. `round_` says how often the question was asked before, and rotates an enum."""

    def __init__(self, root: Schema, round_: int = 0) -> None:
        self.root, self.round = root, round_

    def build(self, schema: Any, name: str = "value", depth: int = 0) -> Any:
        if not isinstance(schema, dict) or depth > 2 * _DEEPEST:
            return None
        schema = resolved(schema, self.root)
        if options := alternatives(schema):
            empty_last = sorted(options, key=lambda one: (one.get("type") == "null") != (depth > _DEEPEST))
            return self.build(empty_last[0], name, depth + 1)
        if values := choices(schema):
            return values[self.round % len(values)]
        return self._build_by_type(schema, name, depth)

    def _build_by_type(self, schema: Schema, name: str, depth: int) -> Any:
        match schema.get("type") or ("object" if "properties" in schema else "string"):
            case "object":
                return self.mapping(schema, name, depth)
            case "array" if "prefixItems" in schema:
                return [self.build(part, name, depth + 1) for part in schema["prefixItems"]]
            case "array":
                count = min(max(schema.get("minItems", 0), depth < _DEEPEST), schema.get("maxItems", 1000))
                return [self.item(schema.get("items", {}), name, index, depth) for index in range(count)]
            case "integer" | "number":
                return _nearest_number(self.number(schema, name), schema)
            case "boolean":
                return self.boolean(name)
            case "null":
                return None
        text = FORMATS.get(schema.get("format", "")) or self.text(schema, name)
        text = text.ljust(schema.get("minLength", 0), "x")[
            : schema.get("maxLength", max(_LONGEST, len(text)))
        ]
        if fits(text, schema):
            return text
        return next((one for one in matching(schema.get("pattern", "")) if fits(one, schema)), text)

    def mapping(self, schema: Schema, name: str, depth: int) -> Any:
        return {key: self.build(part, key, depth + 1) for key, part in schema.get("properties", {}).items()}

    def item(self, schema: Schema, name: str, index: int, depth: int) -> Any:
        return self.build(schema, name, depth + 1)

    def text(self, schema: Schema, name: str) -> str:
        return str(schema.get("default") or f"some {name}")

    def boolean(self, name: str) -> bool:
        return True

    def number(self, schema: Schema, name: str) -> float:
        """Return the highest number allowed. The number is often a score, and a high score ends a loop."""
        if "maximum" in schema:
            return schema["maximum"]  # type: ignore[no-any-return]
        low, high = schema.get("exclusiveMinimum"), schema.get("exclusiveMaximum")
        if high is not None:
            middle = (high + schema.get("minimum", high - 2 if low is None else low)) / 2
            return int(middle) if schema.get("type") == "integer" else middle
        return max(1, schema.get("minimum", 1), 1 if low is None else low + 1)


def _nearest_number(number: float, schema: Schema) -> float:
    if fits(number, schema):
        return number
    step = Decimal(str(schema.get("multipleOf") or 1))
    below = Decimal(str(number)) // step * step
    near = [below + step * offset for offset in (0, 1, -1, 2)]
    numbers = [int(one) if one == int(one) else float(one) for one in near]
    return next((one for one in numbers if fits(one, schema)), number)
