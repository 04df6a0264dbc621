"""Replaying a live run's recording gives the live run's verdict. The live provider is a loopback server."""

import json

import pytest

from support import LANGGRAPH, LOCUS, cli, targets, write
from verify_claims._models.chat import Reply
from verify_claims._models.mock_server import MockServer, fake_reply

CLAIMS = [
    {"id": "same", "equivalent": {"workflow": "research-loop"}},
    {"id": "rounds", "behaviour": {"workflow": "research-loop", "expect": {"runs": {"review": 3}}}},
]


def unscored_for_the_second_target(request):
    """Only LangGraph tells the caller that the review raised, so they differ under those answers alone."""
    is_unscored = request.parameters["model"] == "second" and request.prompt.startswith("Rate")
    return Reply(text="Lovely!") if is_unscored else fake_reply(request)


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    write(folder, {"c.yaml": json.dumps({"claims": CLAIMS})})
    with MockServer(unscored_for_the_second_target) as provider:
        env = {"OPENAI_API_KEY": "sk-test", "OPENAI_BASE_URL": provider.base_url}
        models = ("--model=langgraph=openai:first", "--model=locus=openai:second")
        run = cli("check", "c.yaml", *targets(LANGGRAPH, LOCUS), *models, cwd=folder, env=env)
    assert run.result("same", "locus")["status"] == "refuted", run.stdout
    return run


def replay(live, folder, *specs):
    write(folder, {"c.yaml": json.dumps({"claims": CLAIMS})})
    return cli("check", "c.yaml", *targets(*specs), f"--model=replay:{live.out}/recording.json", cwd=folder)


def test_a_replay_gives_the_live_verdict(live, tmp_path):
    run = replay(live, tmp_path, LANGGRAPH, LOCUS)
    (then,), (now,) = (one.result("same", "locus")["findings"] for one in (live, run))
    assert (run.status, now["id"], now["message"]) == (1, then["id"], then["message"])
    assert now["message"].startswith("given the answers that locus got")
    assert [run.result("rounds", name)["status"] for name in ("langgraph", "locus")] == ["holds", "refuted"]


def test_renamed_targets_get_every_recorded_run_and_only_a_real_difference_refutes(live, tmp_path):
    run = replay(live, tmp_path, f"a={LANGGRAPH}", f"b={LANGGRAPH}", f"c={LOCUS}")
    assert [run.result("same", name)["status"] for name in "bc"] == ["holds", "refuted"]
