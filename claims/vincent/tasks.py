"""Runs workflows on a vincent daemon of its own, and prints how each task settled as JSON.

A task is added for each WORKFLOW[:ACTION], after the one before has settled. ACTION answers its gate.
Whatever goes wrong here ends with status 1, which the claims take as no verdict.
"""

import argparse
import contextlib
import http.client
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

HERE = Path.cwd()
BUSY = ("queued", "running")
PATIENCE = 40


def wait_for(what, look):
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        if time.monotonic() > deadline:
            sys.exit(f"{what} did not happen within {PATIENCE} s")
        time.sleep(0.05)
    return found


def ask(method, path, body=None, refusal=None):
    """None if the daemon refuses the request with a message that holds `refusal`."""
    port = json.loads((HERE / "data" / "daemon.json").read_text())["port"]
    token = (HERE / "data" / "token").read_text().strip()
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        connection.request(
            method, f"/v1/{path}", None if method == "GET" else json.dumps(body or {}), headers
        )
        response = connection.getresponse()
        text = response.read().decode()
    if response.status == 400 and refusal and refusal in text:
        return None
    if response.status >= 400:
        sys.exit(f"{method} {path} gave {response.status}: {' '.join(text.split())}")
    return json.loads(text)


@contextlib.contextmanager
def daemon(program):
    def answers():
        if process.poll() is not None:
            sys.exit(f"the daemon ended at once: {' '.join(Path('daemon.log').read_text().split())[-150:]}")
        with contextlib.suppress(OSError, ValueError):
            return ask("GET", "config")
        return None

    env = os.environ | {"VINCENT_CONFIG_DIR": str(HERE / "config"), "VINCENT_DATA_DIR": str(HERE / "data")}
    with Path("daemon.log").open("w") as log:
        process = subprocess.Popen([program, "daemon"], env=env, stdout=log, stderr=log)
    try:
        yield wait_for("the daemon's start", answers)
    finally:
        process.terminate()
        process.wait()


def repository(workflows):
    folder = HERE / "repository"
    (folder / ".vincent" / "workflows").mkdir(parents=True)
    for name in workflows:
        shutil.copy(f"{name}.yaml", folder / ".vincent" / "workflows")
    who = ["-c", "user.name=verify-claims", "-c", "user.email=verify-claims@example.invalid"]
    for step in (["init", "-b", "main"], ["add", "."], [*who, "commit", "--allow-empty", "-m", "Begin"]):
        subprocess.run(["git", *step], cwd=folder, check=True, capture_output=True)
    return str(folder)


def settle(task):
    wait_for(f"the end of {task}", lambda: ask("GET", task)["state"] not in BUSY)


def account(task):
    steps = ask("GET", f"{task}/steps")
    commands = [step["step_id"] for step in steps if step["step_type"] == "command"]
    return {"state": ask("GET", task)["state"], "steps": steps, "commands": commands}


def fan_out(name, depth, lanes):
    """Writes a workflow that waits at a gate, so that its lanes never start."""
    steps = [{"id": "leaf", "type": "command", "run": "true"}]
    for level in range(depth):
        inner = [{"id": f"lane-{level}-{lane}", "steps": steps} for lane in range(lanes)]
        steps = [{"id": f"split-{level}", "type": "fan_out", "lanes": inner}]
    gate = {"id": "gate", "type": "manual", "instructions": "Wait"}
    Path(f"{name}.yaml").write_text(json.dumps({"name": name, "steps": [gate, *steps]}))
    return name


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("workflows", nargs="*", metavar="WORKFLOW[:ACTION]")
    parser.add_argument("--lines", type=Path, help="A file whose lines are printed too.")
    parser.add_argument("--fan-out", nargs="+", default=[], metavar="DEPTHxLANES", help="Are these accepted?")
    given = parser.parse_args()
    actions = dict(text.partition(":")[::2] for text in given.workflows)
    trees = {text: fan_out(f"tree-{text}", *map(int, text.split("x"))) for text in given.fan_out}
    with daemon(given.program) as config:
        project = ask("POST", "projects", {"path": repository([*actions, *trees.values()])})["id"]
        tasks, before = {}, {}
        for name, action in actions.items():
            added = ask("POST", "tasks", {"project_id": project, "workflow": name, "title": name})
            tasks[name] = task = f"tasks/{added['id']}"
            settle(task)
            before[name] = ask("GET", task)["state"]
            if action and before[name] == "awaiting_gate":
                ask("POST", f"{task}/{action}")
                settle(task)
        accepted = [
            text
            for text, name in trees.items()
            if ask("POST", "tasks", {"project_id": project, "workflow": name, "title": name}, refusal="max_")
        ]
        seen = {name: account(task) | {"before": before[name]} for name, task in tasks.items()}
    lines = given.lines.read_text().split() if given.lines and given.lines.exists() else None
    print(json.dumps(seen | {"config": config, "lines": lines, "accepted": accepted}))


main()
