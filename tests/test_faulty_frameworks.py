"""The example's little framework with one fault put in, and workers with one. Each gets the right status."""

import json

import pytest

from support import ROOT, toy_environment
from verify_claims import check
from verify_claims._errors import InputError

EXAMPLE = ROOT / "examples" / "adapter"
SOUND = (EXAMPLE / "tinyflow" / "tinyflow.py").read_text()
FAULTY = """
import os, sys, time
from verify_claims_worker import event_log

Sound = Flow

class Flow(Sound):
    def _attempt(self, name, state):
        step = lambda name=name: Sound._attempt(self, name, state)
        if name != "b":
            return step()
        {}
"""
HIDES_A_FULL_DISK = """write = os.write
        def full(*_): os.write = write; raise OSError(28, 'No space left on device')
        os.write = full
        try: return step()
        except OSError: return {}"""
# What the framework does at the node b, and what the claims `chain` and `raises` should come to.
FAULTS = {
    "sound": ("return step()", "holds", "holds"),
    "chatters": ("""print('{"event": "fault"}', "x" * 99999); return step()""", "holds", "holds"),
    "drops-an-update": ("step(); return {}", "refuted", "holds"),
    "runs-a-node-twice": ("step(); return step()", "refuted", "holds"),
    "swallows-an-error": ("try: return step()\n        except ValueError: return {}", "holds", "refuted"),
    "reorders": ("self.after['b'] = None; state = step('c'); return step()", "refuted", "refuted"),
    "lies-about-success": ("return {'log': ['a', 'b'], 'success': True}", "refuted", "refuted"),
    "exits-cleanly": ("os._exit(0)", "error", "error"),
    "dies-mid-reply": (
        """os.write(event_log._descriptor, b'{"event": "ans'); os._exit(0)""",
        "error",
        "error",
    ),
    "garbles-its-reply": ("os.write(event_log._descriptor, b'[1]\\n'); return step()", "error", "error"),
    "answers-too-soon": (
        "event_log.write('answer', answer={'drawing': None}); os._exit(0)",
        "error",
        "error",
    ),
    "floods": ("while True: print('x' * 99999)", "error", "error"),
    "hides-a-full-disk": (HIDES_A_FULL_DISK, "error", "error"),
    "runs-out-of-memory": ("raise MemoryError", "error", "error"),
    "finds-the-disk-full": ("raise OSError(28, 'No space left on device')", "error", "error"),
}
WORKERS = {
    "dies": "os._exit(3)",
    "talks-nonsense": """print('{"ready": nonsense', flush=True); os._exit(0)""",
    "speaks-another-version": """print('{"ready": 99}', flush=True); sys.stdin.read(); os._exit(0)""",
    "never-forks": """print('{"ready": 1}', flush=True); input(); input(); os._exit(0)""",
}


def workflow(**b):
    return {
        "state": {"log": {"reducer": "append"}},
        "nodes": {name: {"set": {"log": [name]}} | (b if name == "b" else {}) for name in "abc"},
        "edges": ["START -> a -> b -> c -> END"],
    }


CHAIN, RAISES = workflow(), workflow(fail="ValueError")
EXPECTED = {"state": {"log": ["a", "b", "c"]}, "runs": {"b": 1}}
CLAIMS = {
    "chain": {"equivalent": {"workflow": CHAIN}},
    "raises": {"equivalent": {"workflow": RAISES}},
    "as-expected": {"behaviour": {"workflow": CHAIN, "expect": EXPECTED}},
}


def framework(line):
    return {"tinyflow.py": SOUND + FAULTY.replace("{}", line)}


def claim_file(folder, environments, claims):
    adapter = str(EXAMPLE / "tinyflow_adapter")
    targets = {
        name: {"python": str(toy_environment(folder / name, files)), "adapter": adapter}
        for name, files in environments.items()
    }
    listed = [{"id": name, **claim} for name, claim in claims.items()]
    (folder / "c.json").write_text(json.dumps({"targets": targets, "claims": listed}))
    return folder / "c.json"


def statuses(results, target):
    return [result.status for result in results.results if result.target == target]


@pytest.fixture(scope="module", params=["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def results(request, tmp_path_factory):
    environments = {name: framework(line) for name, (line, _, _) in FAULTS.items()}
    return check(claim_file(tmp_path_factory.mktemp("faulty"), environments, CLAIMS), isolation=request.param)


def test_each_fault_has_its_status(results):
    expected = {name: [chain, raises, chain] for name, (_, chain, raises) in FAULTS.items()}
    assert {name: statuses(results, name) for name in FAULTS} == expected
    assert not any("itself failed" in result.summary for result in results.results)
    said = {(one.claim, one.target): finding.message for one in results.results for finding in one.errors}
    assert "b runs twice" in said["chain", "runs-a-node-twice"]
    assert "completes, though b raised ValueError" in said["raises", "swallows-an-error"]


def test_a_framework_that_hangs_is_an_error(tmp_path):
    file = claim_file(tmp_path, {"t": framework("time.sleep(600)")}, {"c": CLAIMS["as-expected"]})
    (result,) = check(file, timeout=1).results
    assert (result.status, "timed out" in result.summary) == ("error", True)


def test_nothing_holds_or_is_refuted_against_a_reference_that_dies(tmp_path):
    environments = {"dies": framework("os._exit(0)"), "sound": framework("return step()")}
    results = check(claim_file(tmp_path, environments, {"c": CLAIMS["chain"]}))
    assert [result.status for result in results.results] == ["error", "inconclusive"]
    assert results.exit_status(exit_zero=True) == 3


def test_a_broken_worker_is_an_error(tmp_path):
    start = "import os, sys\nif 'serve' in sys.orig_argv:\n    "
    environments = {name: {"sitecustomize.py": start + line} for name, line in WORKERS.items()}
    results = check(claim_file(tmp_path, environments, {"c": {"import": "os"}}), isolation="fork")
    assert [(one.status, "the worker" in one.summary) for one in results.results] == [("error", True)] * 4


def test_an_empty_selection_is_no_pass(tmp_path):
    file = claim_file(tmp_path, {"t": {}}, {"c": {"import": "os"}, "m": {"manual": "by eye"}})
    assert check(file, keyword="nothing").exit_status(exit_zero=True) == 3
    assert check(file, keyword="c/m").exit_status(exit_zero=True) == 3


@pytest.mark.parametrize(
    "claim",
    [
        {"docs": "nowhere/*.md"},
        {"docs": []},
        {"snippet": ""},
        {"snippet": "# to do\n"},
        {"stream": {"modes": []}},
        {"shape": {"of": "os", "has": []}},
        *(
            {"behaviour": {"workflow": CHAIN, "expect": expect}}
            for expect in (
                None,
                {},
                {"state": {}, "runs": {}},
                {"steps": [{}]},
                {"outcome": None},
                {"safe": []},
            )
        ),
    ],
)
def test_a_claim_that_asks_nothing_is_bad_input(tmp_path, claim):
    with pytest.raises(InputError):
        check(claim_file(tmp_path, {"t": {}}, {"c": claim}))
