"""What users stored with a release still works. Each folder of `released/` is named for its format version.

The baselines, results and recordings there were written by that release. Never edit or regenerate them.
"""

import json
import shutil

import click
import pytest

import verify_claims
from support import LANGGRAPH, LOCUS, ROOT, cli, commands, targets
from verify_claims._reports.results_file import pieces, read_results

UNDOCUMENTED_AND_REMOVED = {"--sizes"}


@pytest.fixture(params=sorted((ROOT / "tests" / "released").iterdir()), ids=lambda folder: folder.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def test_commands_options_and_exported_names_are_kept(stored):
    today = {"verify_claims": verify_claims.__all__}
    for path, command in commands():
        options = [option for option in command.params if isinstance(option, click.Option)]
        today[" ".join(("verify-claims", *path))] = [
            name for option in options for name in (*option.opts, *option.secondary_opts)
        ]
    for line in (stored / "names.txt").read_text().splitlines():
        owner, _, names = line.partition(":")
        assert set(names.split()) - UNDOCUMENTED_AND_REMOVED <= set(today[owner]), owner


def lost(old, new, path=""):
    """The paths of `old` at which `new` lacks its value. `new` may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [where for key in old for where in lost(old[key], new.get(key, ...), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [where for i, item in enumerate(old) for where in lost(item, new[i], f"{path}[{i}]")]
    return [] if old == new else [path]


def test_results_open_whole(stored):
    file = stored / "results.json"
    assert lost(json.loads(file.read_bytes()), json.loads("".join(pieces(read_results(file))))) == []


def test_the_baseline_knows_every_finding_and_no_status_has_changed(stored):
    run = cli("check", "stored.claims.yaml", cwd=stored)
    assert run.status == 0, run.stdout
    before = json.loads((stored / "results.json").read_bytes())["results"]
    assert [r["status"] for r in run.report["results"]] == [r["status"] for r in before]
    assert cli("diff", "results.json", run.out, cwd=stored).status == 0


def test_a_workflows_recording_replays(stored):
    replay = ("--model=replay:recording.json", "--no-baseline")
    run = cli("compare", "research-loop", *targets(LANGGRAPH, LOCUS), *replay, cwd=stored)
    assert [result["status"] for result in run.report["results"]] == ["holds", "holds"]


@pytest.mark.slow
def test_an_apps_recording_replays(stored):
    shutil.copytree(ROOT / "examples" / "support-agent", stored / "app")
    (stored / "app" / "replies.yaml").unlink()
    run = cli(
        *("compare", "agent", "--project=app", "--input=turns.json", "--no-search", "--no-baseline"),
        *("--model=replay:app-recording.json", "--tools=app-recording.json"),
        *(f"--target=new={LANGGRAPH}", "--target=old=langgraph==1.0.5", "--as-of=old=2025-12-20"),
        cwd=stored,
    )
    assert [result["status"] for result in run.report["results"]] == ["holds", "holds"]
