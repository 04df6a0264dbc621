"""What every part writes alike: YAML, file names and plurals."""

import json
from pathlib import Path

import pytest

from awkward import NAMES
from verify_claims import _naming
from verify_claims._files.document import parse_document
from verify_claims._files.yaml_writer import as_yaml
from verify_claims._scaffold import claim_file
from verify_claims._targets.target import Install
from verify_claims._wording import counted, plural


def read(text):
    return parse_document(text, Path("f.yaml")).data


@pytest.mark.parametrize("inline", [False, True])
def test_yaml_is_read_back_as_it_was(inline):
    texts = [*NAMES, "1e5", "1234e56", "-.5", "1.", "2026-12-24", "<<", "~", "", " a ", "a\n\nb\n"]
    values = [*texts, 1, 1.0, 1e-05, 1e17, True, None]
    data = {"values": values, "again": values, "keys": dict.fromkeys(texts, 1)}
    text = as_yaml(data, inline=inline)
    assert json.dumps(read(text)) == json.dumps(data) and "&id" not in text


def test_a_number_stays_as_it_was_written():
    assert as_yaml(read("[3.10, 1e5]"), inline=True) == "[3.10, 1e5]\n"


def test_file_names_stay_as_they_were_released():
    text = ".é my_lib--1.0#"
    assert _naming.slug(text) == "my-lib-1-0"
    assert _naming.slug(text, keep="A-Za-z0-9-", strip="") == "-my-lib--1-0-"  # as `explore` calls it
    assert claim_file.name_of(Install(text, distribution=text)) == "é-my_lib--1.0"


def test_plurals():
    assert [counted(0, "step"), counted(1, "step"), plural(2, "shard")] == ["0 steps", "1 step", "shards"]
