"""JSON Schemas from type hints, and objects from data that fits them."""

import dataclasses
import datetime
import enum
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired, Required, TypedDict

import pytest
import typing_extensions
from pydantic import BaseModel, Field

from verify_claims_worker.own.building import built
from verify_claims_worker.own.schemas import schema_of

TEXT, INTEGER = {"type": "string"}, {"type": "integer"}


class Size(enum.Enum):
    SMALL = "s"


class Item(BaseModel):
    code: str | None = Field(None, pattern="^a", max_length=3, alias="Code")
    size: Size = Size.SMALL


@dataclasses.dataclass
class Tree:
    children: "list[Tree]"
    depth: int = 0


class Partial(TypedDict, total=False):
    needed: "Required[int]"
    unresolved: "Missing"  # noqa: F821


class Extended(typing_extensions.TypedDict):
    needed: str
    spare: "NotRequired[str]"


@pytest.mark.parametrize(
    ("hint", "schema"),
    [
        (Any, {}),
        (Literal["a", "b"], TEXT | {"enum": ["a", "b"]}),
        (Annotated[int, Field(gt=0, multiple_of=2)], INTEGER | {"exclusiveMinimum": 0, "multipleOf": 2}),
        (Annotated[Sequence[str], Field(min_length=1)], {"type": "array", "items": TEXT, "minItems": 1}),
        (dict[str, int], {"type": "object", "additionalProperties": INTEGER}),
        (tuple[str, int], {"type": "array", "prefixItems": [TEXT, INTEGER], "minItems": 2, "maxItems": 2}),
        (memoryview, {"x-python": "memoryview"}),
    ],
)
def test_a_hint_has_its_schema(hint, schema):
    assert schema_of(hint) == schema


def test_a_model_keeps_its_constraints_and_defaults():
    assert schema_of(Item)["properties"] == {
        "code": {"anyOf": [TEXT | {"pattern": "^a", "maxLength": 3}, {"type": "null"}], "default": None},
        "size": TEXT | {"enum": ["s"], "default": "s"},
    }


def test_required_keys_are_read_from_hints_that_are_strings():
    assert schema_of(Partial)["required"] == schema_of(Extended)["required"] == ["needed"]
    assert schema_of(Partial)["properties"] == {"needed": INTEGER, "unresolved": {}}


def test_a_type_that_contains_itself_is_a_reference():
    schema = schema_of(Tree)
    assert schema["properties"]["children"]["items"] == {"$ref": "#/$defs/Tree"}
    assert schema["$defs"]["Tree"]["properties"] == schema["properties"]


@pytest.mark.parametrize(
    ("hint", "data", "expected"),
    [
        (list[Item] | None, [{"code": "ab", "size": "s"}], [Item(Code="ab")]),
        (Tree, {"children": [{"children": []}]}, Tree([Tree([])])),
        (dict[Size, set[int]], {"s": [1]}, {Size.SMALL: {1}}),
        (tuple[datetime.date, Size], ["2020-01-02", "s"], (datetime.date(2020, 1, 2), Size.SMALL)),
        (Size | str, "s", "s"),
        (Size, "no such size", "no such size"),
    ],
)
def test_data_becomes_the_objects_that_its_hint_names(hint, data, expected):
    assert built(hint, data, lambda _, given: given) == expected
