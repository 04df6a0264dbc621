"""Mistakes in a comparison of a user's graph."""

import pytest

from support import LANGGRAPH, cli, targets, write


@pytest.mark.parametrize(
    ("arguments", "turns", "message"),
    [
        (["app.py:g", "--no-search"], None, "--no-search needs --input FILE"),
        (["ap.py:g"], "{}", 'Did you mean "app.py"?'),
        (["agnet", "--project=."], "{}", 'Did you mean "agent"?'),
        (["agent", "--project=nowhere"], "{}", 'the folder "nowhere" does not exist'),
        (["agent"], "[]", "in.json:1:1: the input is one state"),
        (["agent"], '[{"resume": 1}]', "Begin with a state"),
        (["agent"], '[{},\n {"resume": 1, "strem": "values"}]', 'in.json:2:16: unknown key "strem"'),
        (["agent"], '[{}, {"run": {}, "resume": 1}]', "exactly one of"),
        (["agent", "--allow=localhost"], "{}", "is not HOST:PORT"),
        (["agent", "--env=NOT_SET_ANYWHERE"], "{}", "is not set"),
        (["agent", "--ignore=a[x"], "{}", "is not a path"),
        (["agent", "--tolerance=-1"], "{}", "is not a tolerance"),
        (["agent", "--graph=c=app.py:g"], "{}", 'unknown target "c"'),
        (["agent", "--save=app.py"], "{}", "exists already"),
    ],
)
def test_bad_input(tmp_path, monkeypatch, arguments, turns, message):
    from click.testing import CliRunner

    from verify_claims._cli.main import cli as main

    write(
        tmp_path,
        {"app.py": "", "langgraph.json": '{"graphs": {"agent": "app.py:g"}}', "in.json": turns or ""},
    )
    monkeypatch.chdir(tmp_path)
    given = [
        *arguments,
        *(["--input=in.json"] if turns else []),
        *targets(f"a={LANGGRAPH}", f"b={LANGGRAPH}"),
    ]
    result = CliRunner().invoke(main, ["compare", *given])
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_keyed_sink_needs_effects(tmp_path):
    claim = "{id: a, behaviour: {graph: 'app.py:g', input: {}, sink: keyed, expect: {outcome: completed}}}"
    write(tmp_path, {"app.py": "", "own.yaml": f"targets: {{a: {LANGGRAPH}}}\nclaims: [{claim}]"})
    run = cli("check", "own.yaml", cwd=tmp_path)
    assert run.status == 2
    assert "own.yaml:2:" in run.stderr and "nothing goes to the sink" in run.stderr
