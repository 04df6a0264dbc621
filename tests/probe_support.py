"""Runs an app as a search does, and gives the worker's events."""

from dataclasses import replace
from unittest import mock

import yaml

import verify_claims
from support import AS_OF, LANGGRAPH, write
from verify_claims._apps.launcher import Launcher
from verify_claims._apps.steering import Steering
from verify_claims._apps.steps import AppStep
from verify_claims._errors import NoVerdict
from verify_claims._models.web import WebReply


class Log(list):
    def of(self, kind):
        return [event for event in self if event["event"] == kind]

    def one(self, kind):
        (event,) = self.of(kind)
        return event

    @property
    def routes(self):
        return {f"{event['source']} > {event['target']}" for event in self.of("route")}


class TypedStep(AppStep):
    def message(self):
        return super().message() | {"typed": True}


def probed(folder, graph, runs, install=LANGGRAPH):
    """Each run is its probes and the fields of its one step. Returns a log for each."""
    logs, run = [], Launcher.run

    def run_all(launcher, steps, process, source, *_):
        for probes, fields in runs[len(logs) :]:
            steering = Steering(lambda _, reply: reply, lambda _, reply: reply or WebReply(), probes=probes)
            step = replace(TypedStep(**vars(steps[0])), **fields)
            reply = run(launcher, [step], process, source, None if probes is None else steering)
            reply.answer()
            logs.append(Log(reply.log))
        raise NoVerdict("done")

    target = {"install": install, "as-of": AS_OF}
    claim = {"id": "probed", "equivalent": {"graph": graph, "input": {}}}
    write(folder, {"own.yaml": yaml.safe_dump({"targets": {"a": target, "b": target}, "claims": [claim]})})
    with mock.patch.object(Launcher, "run", run_all):
        results = verify_claims.check(folder / "own.yaml", jobs=1, timeout=300)
    assert len(logs) == len(runs), [result.summary for result in results.results]
    return logs
