"""The plain value that the search starts from for a schema, and the variations of a value."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from verify_claims._apps.examples import FORMATS, Example, Schema, alternatives, choices, fits, resolved
from verify_claims._files.json_paths import Path
from verify_claims._search.case import REMOVED
from verify_claims._wording import capitalised

DECISIVE, LIKELY, UNLIKELY = 0.0, 1.0, 2.0
"""How far back in the queue a variation starts."""

_BY_NAME = {
    r"(^|_)(end|to|until)_date$": "2024-03-15",
    r"(^|_)(date|day)$": "2024-03-08",
    r"(^|_)(url|uri|link|href|website|endpoint)s?$": "https://example.invalid/{}",
    r"(^|_)e?mail$": "{}@example.invalid",
    r"(^|_)(ticker|symbol)$": "ACME",
}
_FLAG = re.compile(r"^(is|has|can|should|needs?)_|^(ok|success|approved?|confirm(ed)?|accept(ed)?|valid)$")
_PAGING = re.compile(
    r"^(has_?(next|more)\w*|next_?(page|url|link)\w*|\w*cursor|\w*page_?token|errors?)$", re.I
)
_A_SCHEMA = {
    "title": "Answer",
    "description": "What was found.",
    "type": "object",
    "properties": {"name": {"type": "string", "description": "Its name."}},
    "required": ["name"],
}
KINDS: dict[type, str] = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
    type(None): "null",
}
_MOST_ITEMS = 3
"""Of a longer list, only the first items are varied."""


class Plain(Example):
    """Texts and numbers differ by their name and `tag`, so that a value that is lost or swapped shows."""

    def __init__(self, root: Schema, round_: int = 0, tag: str = "") -> None:
        super().__init__(root, round_)
        self._tag = tag
        self._is_contrary = False
        """Every second item of a list has its switches off, since code often splits a list by one."""

    def build(self, schema: Any, name: str = "value", depth: int = 0) -> Any:
        schema = resolved(schema, self.root)
        if schema.get("format") == "message":
            return {"role": "user", "content": self.text({}, "question")}
        if is_untyped(schema) and _FLAG.search(name):
            return self.boolean(name)
        return super().build(schema, name, depth)

    def mapping(self, schema: Schema, name: str, depth: int) -> Any:
        parts = _properties(schema)
        if not parts and name.lower().endswith("schema"):
            return _A_SCHEMA
        if not parts and (values := schema.get("additionalProperties")) not in (None, True, False, {}):
            return {self.text({}, "key"): self.build(values, name, depth + 1)}
        # A plain body reports no error, and no next page, which would keep a client asking.
        last_page = {key: None for key in parts if "x-learnt" in schema and _PAGING.search(key)}
        built = {
            key: self.build(part, key, depth + 1) for key, part in parts.items() if "x-python" not in part
        }
        return built | last_page

    def item(self, schema: Schema, name: str, index: int, depth: int) -> Any:
        other = Plain(self.root, self.round + index, f"{self._tag} #{index + 1}" if index else self._tag)
        other._is_contrary = index % 2 == 1
        return other.build(schema, name, depth + 1)

    def text(self, schema: Schema, name: str) -> str:
        if isinstance(known := schema.get("default") or next(iter(schema.get("examples", ())), None), str):
            return known
        words = " ".join(f"{name.replace('_', ' ')} {self._tag}".split())
        form = next((form for pattern, form in _BY_NAME.items() if re.search(pattern, name.lower())), None)
        return form.format(re.sub(r"\W+", "-", words)) if form else capitalised(f"some {words}")

    def boolean(self, name: str) -> bool:
        """A loop that true does not end gets other answers later."""
        if self._is_contrary:
            return False
        return self.round < 2 or (self.round > 2 and zlib.crc32(f"{name} {self.round}".encode()) % 3 == 0)

    def number(self, schema: Schema, name: str) -> float:
        number = 3 + zlib.crc32(f"{name}{self._tag}".encode()) % 5 + 0.5 * (schema.get("type") == "number")
        number = int(number) if number.is_integer() else number
        return number if fits(number, schema) and "maximum" not in schema else super().number(schema, name)


def _properties(schema: Schema) -> dict[str, Schema]:
    """A property's schema may be just `true`."""
    parts = schema.get("properties") or {}
    return {key: part if isinstance(part, dict) else {} for key, part in parts.items()}


def is_untyped(schema: Schema) -> bool:
    return not (schema.keys() & {"type", "properties", "anyOf", "oneOf", "enum", "const", "format"})


@dataclass(frozen=True, eq=False)
class Leaf:
    """A part of a value. For a key that is left out, `value` is its default, or REMOVED."""

    path: Path
    value: Any
    schema: Schema
    """Of the member of a union that the value belongs to."""
    union: list[Schema]
    root: Schema
    is_optional: bool = False
    is_given: bool = True

    @property
    def name(self) -> str:
        return next((key for key in reversed(self.path) if isinstance(key, str)), "value")

    @property
    def is_open(self) -> bool:
        """Return whether this is an object whose keys no schema declares."""
        return isinstance(self.value, dict) and (
            "x-learnt" in self.schema or not self.schema.get("properties")
        )

    def accepts(self, value: Any) -> bool:
        """Return whether the schema allows this scalar, or a list of this length."""
        if self.schema.get("format") in FORMATS:
            return False
        return any(_is_of_type(value, one) and fits(value, one) for one in self.union or [self.schema])

    def resized(self, length: int) -> Any:
        """Return the text or the list with this length."""
        if isinstance(self.value, str):
            return (self.value + " and more" * length)[: length - 1] + "." * bool(length) if length else ""
        items, plain = self.schema.get("items", {}), Plain(self.root)
        more = [plain.item(items, self.name, index, 0) for index in range(len(self.value), length)]
        return [*self.value[:length], *more]


def _is_of_type(value: Any, schema: Schema) -> bool:
    kind = KINDS[type(value)]
    wanted = schema.get("type") or ("object" if "properties" in schema else None)
    return wanted in (None, kind) or (wanted, kind) == ("number", "integer")


def leaves(value: Any, schema: Schema, root: Schema, path: Path = (), **facts: bool) -> Iterator[Leaf]:
    """Yield the value and each of its parts, with the keys that it could have but lacks."""
    schema = resolved(schema, root)
    union = [resolved(one, root) for one in alternatives(schema)]
    if union:
        schema = next((one for one in union if value is REMOVED or _belongs(value, one)), union[0])
    if schema.get("format") == "message":
        schema = {"type": "object", "properties": {"content": {"type": "string"}}, "required": ["content"]}
        value = {"content": value["content"]} if isinstance(value, dict) and "content" in value else None
        facts = {}
    yield Leaf(path, value, schema, union, root, **facts)
    if not facts.get("is_given", True):
        return
    if isinstance(value, list):
        for index, item in enumerate(value[:_MOST_ITEMS]):
            part = schema.get("prefixItems", [])[index : index + 1] or [schema.get("items", {})]
            yield from leaves(item, part[0], root, (*path, index))
    elif isinstance(value, dict) and value != _A_SCHEMA:
        parts, other = _properties(schema), schema.get("additionalProperties") or {}
        for key in parts | value:
            part, is_optional = parts.get(key, other), key not in schema.get("required", ())
            if key in value:
                yield from leaves(value[key], part, root, (*path, key), is_optional=is_optional)
            elif "x-python" not in part:
                yield from leaves(part.get("default", REMOVED), part, root, (*path, key), is_given=False)


def _belongs(value: Any, schema: Schema) -> bool:
    if isinstance(value, dict) and (parts := _properties(schema)):
        fixed = {key: choices(part) for key, part in parts.items() if key in value and choices(part)}
        return value.keys() <= parts.keys() and all(value[key] in one for key, one in fixed.items())
    return _is_of_type(value, schema) and (not choices(schema) or value in choices(schema))


def variations(leaf: Leaf) -> Iterator[tuple[float, Any]]:
    """Yield other values for the leaf that fit its schema, each with how promising it is."""
    value, plain = leaf.value, Plain(leaf.root)
    found = list(_own_variations(leaf)) if value is not REMOVED else []
    for option in leaf.union or [leaf.schema]:
        found += [(DECISIVE, one) for one in choices(option) or option.get("examples", ())]
        if option is not leaf.schema or value is REMOVED:
            found.append((LIKELY, plain.build(option, leaf.name)))
    if leaf.is_optional:
        found.append((LIKELY + 0.5, REMOVED))
    yield from ((cost, new) for cost, new in found if (type(new), new) != (type(value), value))


def _own_variations(leaf: Leaf) -> Iterator[tuple[float, Any]]:
    value, schema = leaf.value, leaf.schema
    found: list[tuple[float, Any]] = []
    if isinstance(value, bool):
        found = [(DECISIVE, not value)]
    elif isinstance(value, int | float):
        limits = [schema[key] for key in ("minimum", "maximum") if key in schema]
        found = [(LIKELY, one) for one in (0, 1, *limits)]
        found += [(UNLIKELY, one) for one in (2, -1, 137, 0.123456, 12345.678)]
    elif isinstance(value, str):
        # Text that a setting has by default is mostly a name, such as a model's, which any other text breaks.
        cost = LIKELY if leaf.is_given else UNLIKELY + 0.5
        found = [(cost, ""), (cost + 0.5, f"  {value.swapcase()}, Ünï\n\nsecond line. {value} \n")]
        found += [(cost + 1, " ".join([value, *map(str, range(1200))])), (cost + 2, "7")]
    elif value is None and not leaf.union:
        found = [(LIKELY - 0.3, Plain(leaf.root).build(schema, leaf.name))]
    elif isinstance(value, list) and "prefixItems" not in schema:
        found = [(LIKELY - 0.3, leaf.resized(len(value) + 1)), (LIKELY, []), (UNLIKELY, leaf.resized(7))]
        found += [] if schema.get("uniqueItems") else [(LIKELY + 0.5, [*value, *value[:1]])]
    if is_untyped(schema) and not isinstance(value, dict):
        found += [(LIKELY, False), (LIKELY + 0.5, None), (UNLIKELY, True), (UNLIKELY, 3), (UNLIKELY, "yes")]
    return ((cost, new) for cost, new in found if leaf.accepts(new))
