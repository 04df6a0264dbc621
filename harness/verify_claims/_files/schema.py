"""Checking a document against a model, with errors that name the line."""

import functools
import typing
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from verify_claims._errors import InputError, suggest
from verify_claims._files.document import Document, Key, WrittenFloat

M = TypeVar("M", bound=BaseModel)


class FileModel(BaseModel):
    """A part of a user's file. Keys are written with hyphens, and unknown ones are refused."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        defer_build=True,
        alias_generator=lambda name: name.rstrip("_").replace("_", "-"),
        serialize_by_alias=True,
    )


def _as_written(value: Any) -> Any:
    if isinstance(value, WrittenFloat):
        return value.text
    return str(value) if type(value) is int else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _to_plain_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _to_plain_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_to_plain_json(item) for item in value]
    return float(value) if isinstance(value, float) else value


Text = Annotated[str, BeforeValidator(_as_written, json_schema_input_type=str | float)]
"""Text, even where YAML would read a number."""
Texts = Annotated[list[Text], BeforeValidator(_as_list, json_schema_input_type=Text | list[Text])]
"""One string or a list of strings."""
Json = Annotated[Any, AfterValidator(_to_plain_json)]
"""Any data that a user gives to a graph or expects from one."""
Jsons = Annotated[list[Json], BeforeValidator(_as_list, json_schema_input_type=Any)]


def shorthand(key: str, written: Any) -> BeforeValidator:
    """Accept a bare value as `{key: value}`. `written` is the type that editors should accept."""

    def expand(value: Any) -> Any:
        return value if isinstance(value, dict | BaseModel) else {key: value}

    return BeforeValidator(expand, json_schema_input_type=written)


def validate(model: type[M], document: Document) -> M:
    result: M = validate_as(model, document, "the file")
    return result


@functools.cache
def _validator(written: Any) -> TypeAdapter[Any]:
    return TypeAdapter(written)


def validate_as(written: Any, document: Document, name: str) -> Any:
    """Validate a document against any type. `name` is what errors call the document's root value."""
    try:
        return _validator(written).validate_python(document.data)
    except ValidationError as error:
        # A misspelt key also makes the right one missing, and is the better thing to report.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise _explain(first, written, document, name) from None


_EXPECTED = {
    "dict_type": "a mapping of keys to values",
    "model_type": "a mapping of keys to values",
    "list_type": "a list",
    "string_type": "text",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "float_type": "a number",
    "float_parsing": "a number",
}


def _explain(problem: ErrorDetails, written: Any, document: Document, whole: str) -> InputError:
    keys, kind, given = problem["loc"], problem["type"], problem["input"]
    name = next((f'"{key}"' for key in reversed(keys) if isinstance(key, str)), whole)
    if kind == "extra_forbidden":
        message = f"unknown key {name}.{suggest(str(keys[-1]), _keys_at(written, keys[:-1]))}"
    elif kind == "missing":
        message = f"the key {name} is missing. Add it."
    elif kind == "literal_error":
        choices = problem["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        message = f'{name} cannot be "{given}".{suggest(str(given), choices)}'
    elif kind == "value_error":
        message = str(problem["ctx"]["error"])
    elif kind in ("too_short", "string_too_short"):
        message = f"{name} is empty. Give it a value, or remove it."
    elif kind in _EXPECTED:
        message = f"{name} must be {_EXPECTED[kind]}, not {_describe(given)}."
    else:
        message = f"{name}: {problem['msg'][0].lower()}{problem['msg'][1:]}."
    return document.error(message, *keys)


def _describe(value: object) -> str:
    if isinstance(value, dict):
        return 'a mapping (quote text that holds ": ")'
    if isinstance(value, list):
        return "a list"
    return "nothing" if value is None else f'"{str(value)[:40]}"'


def _keys_at(written: Any, keys: tuple[Key, ...]) -> list[str]:
    model = next(_models_in(written))
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    for index, key in enumerate(keys):
        if isinstance(key, str) and key in fields:
            for inner in _models_in(fields[key].annotation):
                is_mapping = typing.get_origin(fields[key].annotation) is dict
                return _keys_at(inner, keys[index + 1 + is_mapping :])
    return list(fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _models_in(argument)
