"""The parser and the reader of a job's event log."""

import json

import pytest

from verify_claims._engine.reader import read_step, split_by_step
from verify_claims._errors import NoVerdict
from verify_claims._running.events import parse_log

ENTERED = {"event": "entered", "node": "a", "state": {}}
ENDED = {"event": "step", "result": {"outcome": "completed"}, "seconds": 0}


def parse(*events):
    return list(parse_log(map(json.dumps, events)))


def test_unknown_kinds_and_fields_are_kept():
    events = [{"event": "edge", "to": "b"}, ENTERED | {"at": 1.5}]
    assert parse(*events) == events


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"event": "entered", "node": "a"}, 'malformed "entered" event .state'),
        ({"event": "effect", "node": "a", "receipt": [], "new": True}, 'malformed "effect" event .receipt'),
        ({"node": "a"}, "garbled"),
    ],
)
def test_a_malformed_event_gives_no_verdict(event, message):
    with pytest.raises(NoVerdict, match=message):
        parse(event)


def test_a_node_that_starts_after_the_last_step_counts_with_that_step():
    parts = split_by_step(parse(ENTERED, ENDED, ENDED, ENTERED | {"node": "late"}))
    results = [read_step("run", part, lambda key: False, everywhere=True) for part in parts]
    assert [result.runs for result in results] == [{"a": 1}, {"late": 1}]
