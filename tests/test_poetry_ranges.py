"""Poetry's version ranges, as the requirements that uv is given."""

from pathlib import Path

import pytest
from packaging.requirements import Requirement

from verify_claims._errors import InputError
from verify_claims._projects.poetry import requirements

VERSIONS = ["0.0.3", "0.0.4", "0.9", "1.0.0b1", "1.2", "1.2.5", "1.3", "1.5", "2.0", "2.4", "3.1", "4.0"]


def convert(text):
    (line,) = requirements({"tool": {"poetry": {"dependencies": {"lib": text}}}}, Path("app"))
    return Requirement(line).specifier


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("^1.0.0b1", "1.0.0b1 1.2 1.2.5 1.3 1.5"),
        ("^1.2 || ^3", "1.2 1.2.5 1.3 1.5 3.1"),
        ("~1.2 || ~1.5", "1.2 1.2.5 1.5"),
        ("^1.2 || ^2.4", "1.2 1.2.5 1.3 1.5 2.4"),
        (">=1.2,<2,!=1.3", "1.2 1.2.5 1.5"),
        (">= 1.3 < 2", "1.3 1.5"),
        ("!=1.*", "0.0.3 0.0.4 0.9 2.0 2.4 3.1 4.0"),
        ("^0.0.3", "0.0.3"),
        ("1.2.*", "1.2 1.2.5"),
        ("1.2", "1.2"),
        ("*", " ".join(VERSIONS)),
    ],
)
def test_a_range_allows_the_versions_that_poetry_allows(text, allowed):
    assert list(convert(text).filter(VERSIONS, prereleases=True)) == allowed.split()


def test_a_range_of_final_releases_does_not_ask_for_prereleases():
    assert not any(convert(text).prereleases for text in ("^1", "^1 || ^3", "1.2.*", "!=1.*", "1.* || 3.*"))


@pytest.mark.parametrize("text", ["newest", ">2,<1"])
def test_an_invalid_range_is_refused(text):
    with pytest.raises(InputError, match=r'pyproject\.toml: invalid version of "lib"'):
        convert(text)
