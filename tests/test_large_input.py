"""A long file is measured before its values are built, by the same rules."""

from pathlib import Path

import pytest

from verify_claims._errors import InputError
from verify_claims._files import document

# Each has ten values.
FILES = {
    "list.json": '{"v": [1, 2, 3, 4, 5, 6, 7, 8]}',
    "keys.json": '{"a": {"b": [], "c": {}}, "d": [{"e": 1}, 2], "f": 3, "g": 4}',
    "commas.json": r'["\\", ",,,,,,,,,,", "\",,,,,,,,,,", 4, 5, 6, 7, 8, 9]',
    "text.yaml": f"a: {'x' * 800}",
    "aliases.yaml": "a: &a [1, 2]\nb: *a\nc: *a",
}


@pytest.mark.parametrize("name", FILES)
def test_the_limit_is_exact_and_is_found_with_nothing_built(monkeypatch, name):
    monkeypatch.setattr(document, "_LONG", 0)
    monkeypatch.setattr(document, "MAX_VALUES", 10)
    assert document.parse_document(FILES[name], Path(name)).data
    monkeypatch.setattr(document, "MAX_VALUES", 9)
    monkeypatch.delattr(document, "_Composer")
    with pytest.raises(InputError, match="limit of 9 values"):
        document.parse_document(FILES[name], Path(name))
