import pytest

from support import write
from verify_claims import InputError
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._options import Options
from verify_claims._results import Finding, Result, Results

FILES = {
    "one.yaml": """
        targets:
          langgraph: langgraph==1.3.6
          locus: {install: locus-sdk==0.2.0b19, as-of: 2026-12-20, pins: [pydantic==2.12.0]}
        claims:
          - {id: all, import: os}
          - {id: only, import: os, target: locus}
    """,
    "two.yaml": "{targets: {locus: locus-sdk, extra: {optional: true}}, claims: [{id: b, import: os}]}",
    "both.yaml": "{targets: {mine: locus-sdk==3.0.1}, include: one.yaml, claims: [{id: own, import: os}]}",
}


@pytest.fixture
def plan(tmp_path):
    write(tmp_path, FILES)
    return lambda *files, **options: make_plan(read_packs(files, tmp_path), Options(**options))


def pairs(plan):
    return [f"{item.claim.id} {item.target.name}" for item in plan.items]


def test_a_named_target_replaces_only_its_namesake_with_its_pins_and_date(plan):
    langgraph, locus = plan("one.yaml", targets=("locus=locus-sdk==3.0.1",)).targets
    assert langgraph.install[0].text == "langgraph==1.3.6"
    assert (locus.install[0].text, locus.as_of, locus.pins) == ("locus-sdk==3.0.1", None, ())


def test_other_targets_replace_the_list_and_claims_for_those_gone_are_left_out(plan):
    made = plan("one.yaml", targets=("langgraph==1.0.5", "httpx"))
    assert pairs(made) == ["all langgraph", "all httpx"]
    assert made.left_out == 1


def test_names_that_collide_gain_the_version_and_then_a_number(plan):
    made = plan("one.yaml", targets=("langgraph==1.0.5", "langgraph==1.3.6", "langgraph==1.3.6", "locus"))
    names = [target.name for target in made.targets]
    assert names == ["langgraph@1.0.5", "langgraph@1.3.6", "langgraph@1.3.6#2", "locus"]


def test_a_name_that_two_packs_define_differently_gains_the_pack(plan):
    assert [target.name for target in plan("one.yaml", "two.yaml").targets] == [
        "langgraph",
        "one/locus",
        "two/locus",
        "extra",
    ]


def test_a_name_that_one_pack_has_leaves_the_other_packs_alone(plan):
    targets = {
        target.name: target for target in plan("one.yaml", "two.yaml", targets=("extra=httpx",)).targets
    }
    assert len(targets) == 4
    assert targets["extra"].missing is None


def test_an_included_file_runs_on_the_including_files_targets(plan):
    assert pairs(plan("both.yaml")) == ["own mine", "all mine", "only mine"]


def test_a_folder_with_a_packs_name_is_meant_where_it_is_written_as_a_path(plan, tmp_path):
    write(tmp_path, {"locus-parity/two.yaml": FILES["two.yaml"]})
    assert list(plan("./locus-parity").titles) == ["two"]
    assert list(plan("locus-parity").titles) == ["locus-parity"]


def test_a_claim_file_that_looks_like_a_baseline_is_not_skipped_in_its_folder(plan, tmp_path):
    write(tmp_path, {"odd.yaml": "format: 1\nclaims: [{id: a, import: gone}]"})
    with pytest.raises(InputError, match=r'odd\.yaml:1:1: unknown key "format"'):
        plan(".")


def test_selection_by_text(plan):
    assert pairs(plan("one.yaml", keyword="ONLY")) == ["only locus"]


@pytest.mark.parametrize(
    ("statuses", "options", "expected"),
    [
        (["holds", "unsupported", "unchecked"], {}, 0),
        (["holds", "refuted", "error"], {}, 1),
        (["holds", "refuted"], {"exit_zero": True}, 0),
        (["refuted", "error"], {"exit_zero": True}, 3),
        (["holds", "inconclusive"], {"strict": True}, 3),
        (["holds", "unchecked"], {"strict": True}, 0),
        (["unchecked", "unavailable"], {}, 3),
        ([], {"exit_zero": True}, 3),
    ],
)
def test_exit_status(statuses, options, expected):
    results = [
        Result(
            pack="p",
            claim="c",
            target="t",
            status=status,
            findings=[Finding(id="f", message="m")] * (status == "refuted"),
        )
        for status in statuses
    ]
    assert Results(results=results).exit_status(**options) == expected
