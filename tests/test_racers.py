"""A racer's outcome is its own, whatever the other racer has written to the store by then."""

import yaml

from support import LANGGRAPH, cli, targets, write

# One racer completes. As under load, its next read of the store comes after the other racer has paused.
NODES = """
    import time
    from langgraph.pregel import Pregel

    def work(state, context):
        if state["answer"] == "done":
            read = Pregel.get_state
            Pregel.get_state = lambda *given: time.sleep(3) or read(*given)
        else:
            time.sleep(1)
        return {}
"""
WORKFLOW = {
    "state": {"answer": {}, "second": {}},
    "nodes": {
        "ask": {"pause": {"ask": "Go on?", "into": "answer"}},
        "work": {"call": "nodes.py:work"},
        "again": {"pause": {"ask": "Sure?", "into": "second"}},
    },
    "edges": ["START -> ask -> work", "again -> END"],
    "routes": {"work": [{"if": 'answer == "done"', "to": "END"}, {"to": "again"}]},
}


def test_one_racer_completes_while_the_other_pauses(tmp_path):
    steps = ["run", {"race": ["done", "more"]}]
    behaviour = {"workflow": WORKFLOW, "steps": steps, "repeat": 1, "expect": {"outcome": "completed"}}
    write(
        tmp_path, {"nodes.py": NODES, "c.yaml": yaml.dump({"claims": [{"id": "c", "behaviour": behaviour}]})}
    )
    run = cli("check", "c.yaml", *targets(LANGGRAPH), cwd=tmp_path)
    racers = run.result("c")["observed"]["steps"][1]["racers"]
    ends = {racer["state"]["answer"]: racer["outcome"] for racer in racers}
    assert ends.items() <= {"done": "completed", "more": "paused"}.items()
    assert len(ends) == 2
