"""The loader gives back any data however it was saved, and refuses anything else with a place."""

import json
import random
from pathlib import Path

import pytest
import yaml

from awkward import NAMES
from support import ROOT
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._errors import InputError
from verify_claims._files.document import parse_document, read_document
from verify_claims._options import Options
from verify_claims._workflows.parser import read_scenario

TEXTS = [
    *NAMES,
    "",
    " ",
    "true",
    "~",
    "<<",
    "a: b",
    "- a",
    "1e3",
    "2026-12-20",
    "a\n\n b\n",
    "\t",
    "\x7f",
    "/",
    "\ufeff",
]
SCALARS = [*TEXTS, None, True, False, 0, -7, 10**30, 0.5, -1.25e-7, 1e22, 1e100, 2.5e-300]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def data(chance, depth=0):
    if depth == 3 or (depth and chance.random() < 0.5):
        return chance.choice(SCALARS)
    if depth and chance.random() < 0.5:
        return [data(chance, depth + 1) for _ in range(chance.randrange(4))]
    return {chance.choice(TEXTS): data(chance, depth + 1) for _ in range(chance.randrange(1, 5))}


class Quoting(yaml.SafeDumper):
    """PyYAML writes YAML 1.1, in which `1e3` is text. In 1.2 it needs quotes."""


Quoting.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, '"' if text == "1e3" else None
    ),
)
WRITERS = {
    "a.json": lambda value: json.dumps(value),
    "tabs.json": lambda value: json.dumps(value, indent="\t", ensure_ascii=False),
    "tight.json": lambda value: json.dumps(value, separators=(",", ":")).replace("/", "\\/"),
    "block.yaml": lambda value: yaml.dump(value, Dumper=Quoting, explicit_start=True),
    "flow.yml": lambda value: yaml.dump(value, Dumper=Quoting, default_flow_style=True),
}


@pytest.mark.parametrize("name", WRITERS)
def test_what_is_saved_is_what_is_read(tmp_path, name):
    chance = random.Random(name)
    for _ in range(100):
        shared = data(chance)  # in YAML, an anchor and an alias
        value = {"first": shared, "again": shared, "more": data(chance)}
        text = WRITERS[name](value).replace("\n", chance.choice(["\n", "\r\n", "\r"]))
        (tmp_path / name).write_bytes(text.encode(chance.choice(ENCODINGS)))
        assert json.dumps(read_document(tmp_path / name).data, sort_keys=True) == json.dumps(
            value, sort_keys=True
        )


def mutated(value, chance):
    """The data with one part replaced or removed."""
    if not isinstance(value, dict | list) or not value or chance.random() < 0.15:
        return chance.choice([*SCALARS, [], {}, [None], [[]], {"a": None}, [{}], None, None])
    copy = value.copy()
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.1:
        del copy[key]
    else:
        copy[key] = mutated(value[key], chance)
    return copy


def test_a_damaged_workflow_is_read_or_refused_at_a_line():
    chance, refused = random.Random(1), 0
    for path in sorted((ROOT / "workflows").rglob("*.yaml")):
        sound = read_document(path).data
        for _ in range(8):
            try:
                read_scenario(parse_document(json.dumps(mutated(sound, chance)), path.with_suffix(".json")))
            except InputError as error:
                refused += 1
                assert error.place and (error.place.line or error.place.file.suffix != ".json"), error
    assert refused > 300


CLAIMS = {
    "targets": {"a": {"install": ["langgraph"], "pins": ["x==1"], "as-of": "2026-01-01"}, "b": "locus-sdk"},
    "claims": [
        {"id": "i", "source": "a.md:1", "target": ["a"], "import": ["os:path"]},
        {"id": "h", "shape": {"of": "x", "setup": "x = 1", "has": ["real"], "accepts": "y"}},
        {"id": "n", "snippet": "pass"},
        {"id": "s", "stream": {"modes": ["values"]}},
        {
            "id": "b",
            "behaviour": {"workflow": "approval-gate", "steps": ["run"], "expect": {"outcome": "paused"}},
        },
        {"id": "e", "equivalent": {"workflow": "stream-probe"}},
    ],
}


def test_a_damaged_claim_file_is_read_or_refused_at_a_line(tmp_path):
    chance, refused = random.Random(2), 0
    for round in range(300):
        (tmp_path / "c.json").write_text(json.dumps(mutated(CLAIMS, chance) if round else CLAIMS, indent=1))
        try:
            make_plan(read_packs(["c.json"], tmp_path), Options())
        except InputError as error:
            refused += 1
            assert round and error.place and error.place.line, error
    assert refused > 120


def test_a_damaged_text_is_read_or_refused_at_a_line():
    chance, refused = random.Random(3), 0
    sound = (ROOT / "workflows" / "research-loop.yaml").read_text()
    for _ in range(500):
        cut = chance.randrange(len(sound))
        text = (
            sound[:cut]
            + chance.choice([*"\t\n\"'[]{}:&*!%@|>?\0\x1b", "---\n", "*a", "<<: "])
            + sound[cut + 1 :]
        )
        try:
            parse_document(text, Path("w.yaml"))
        except InputError as error:
            refused += 1
            assert 1 <= error.place.line <= text.count("\n") + 2
    assert refused > 50


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", "```yaml\na: 1\n```", "1:1: invalid YAML: .* Remove the Markdown fence"),
        ("a.yaml", "a:\n\tb: 1", "2:1: invalid YAML: .* Indent with spaces, not tabs"),
        ("a.yaml", "a:\xa01\nb: 2", "2:2: invalid YAML: .* Line 1 has a no-break space"),
        ("a.yaml", "a: [1,\nb: 2\nc: 3", r"3:2: invalid YAML: .*while parsing a flow sequence, line 1"),
        ("a.json", '{\n// mine\n "a": 1}', "3:5: invalid JSON: did not find expected ','"),
        ("a.json", '{"a": 1 // mine\n}', "1:7: invalid JSON: 1 // mine is not a value"),
        ("a.json", '{\n"a": None}', "2:6: invalid JSON: None is not a value"),
    ],
)
def test_a_syntax_error_has_its_line_and_column(name, text, message):
    with pytest.raises(InputError, match=message):
        parse_document(text, Path(name))


def test_versions_and_words_stay_as_written(tmp_path):
    (tmp_path / "c.yml").write_text("""
        targets: {no: &t {python: 3.10}, off: *t}
        claims:
          - &first {id: 1.10, target: no, equivalent: {workflow: {nodes: {on: {}}, edges: [START -> on]}}}
          - {<<: *first, id: 007}
    """)
    (pack,) = read_packs(["c.yml"], tmp_path)
    assert {name: target.python for name, target in pack.targets.items()} == {"no": "3.10", "off": "3.10"}
    assert [(claim.id, claim.targets) for claim in pack.claims] == [("1.10", ("no",)), ("007", ("no",))]
    assert list(pack.claims[1].question.scenario.workflow.nodes) == ["on"]
