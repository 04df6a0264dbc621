"""Values of an app's state that JSON data does not hold: each is compared by content, or is no pass."""

import collections
import io
import itertools
import re
import sys
import threading
import types

import pytest
from pydantic import SecretStr

from own_support import check, claim, finding, messages
from support import run_script, write
from verify_claims_worker.own.values import OPAQUE, content_of
from verify_claims_worker.plain import plain


class Slotted:
    __slots__ = ("__total", "unset")

    def __init__(self, total):
        self.__total = total


class Terse:
    def __init__(self, total):
        self.total = total

    def __repr__(self):
        return "Terse()"


@pytest.mark.parametrize(
    "make",
    [
        lambda text: io.BytesIO(text.encode()),
        lambda text: memoryview(text.encode()),
        lambda text: collections.deque([io.StringIO(text)]),
        lambda text: {1: Slotted(text)}.values(),
        lambda text: re.compile("x" * 300 + text),
        lambda text: types.SimpleNamespace(inner=Terse(text)),
        str.encode,
        SecretStr,
        Slotted,
        Terse,
    ],
)
def test_content_is_compared(make):
    one, same, other = (plain(make(text), convert=content_of) for text in "aab")
    assert one == same != other
    assert not OPAQUE.search(str(one))


def test_content_is_not_consumed():
    file, numbers = io.BytesIO(b"ab"), (n for n in range(2))
    plain([file, numbers], convert=content_of)
    assert (file.read(), list(numbers)) == (b"ab", [0, 1])


@pytest.mark.parametrize(
    "value", [(n for n in ()), threading.Lock(), iter([1]), itertools.count(), lambda: 1, threading.Event()]
)
def test_what_has_no_readable_content_is_marked(value):
    assert OPAQUE.fullmatch(plain(value, convert=content_of))


APP = """
    import dataclasses, datetime as dt, io, threading, time, uuid
    from langgraph.graph import START, StateGraph

    def giving(value):
        builder = StateGraph(dict).add_node("make", lambda state: {"out": value()})
        return builder.add_edge(START, "make").compile()

    @dataclasses.dataclass
    class Approve:
        reason: str

    @dataclasses.dataclass
    class Reject:
        reason: str

    def due(days):
        return giving(lambda: [dt.datetime.now() + dt.timedelta(days=days), int(time.time()) + 90])

    DAYS = 7
    month, week = due(30), due(DAYS)
    cheap, dear = giving(lambda: io.BytesIO(b"10")), giving(lambda: io.BytesIO(b"99"))
    lazy = giving(lambda: {"rows": [(n for n in range(3))], "n": 1})
    lazy_two = giving(lambda: {"rows": [(n for n in range(3))], "n": 2})
    listed, as_set = giving(lambda: [1, 2]), giving(lambda: {1, 2})
    approved, rejected = giving(lambda: Approve("x")), giving(lambda: Reject("x"))
    as_dict = giving(lambda: {"reason": "x"})
    linked = giving(lambda: dict.fromkeys(["order", "paid"], uuid.uuid4()))
    unlinked = giving(lambda: {"order": uuid.uuid4(), "paid": uuid.uuid4()})
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("values")


@pytest.fixture(scope="module")
def run(folder):
    write(folder, {"app.py": APP})
    expects = {
        "graph": "app.py:lazy",
        "input": {},
        "expect": {"state": {"out": {"rows": [[0, 1, 2]], "n": 1}}},
    }
    claims = [
        claim("due", "month", "week"),
        claim("due-alike", "month"),
        claim("file", "cheap", "dear"),
        claim("lazy", "lazy"),
        claim("lazy-accepted", "lazy", ignore="state.out.rows[*]"),
        claim("lazy-differs", "lazy", "lazy_two"),
        {"id": "lazy-expected", "target": "a", "behaviour": expects},
        claim("set", "listed", "as_set"),
        claim("class", "approved", "rejected"),
        claim("record", "approved", "as_dict"),
        claim("link", "linked", "unlinked"),
    ]
    return check(folder, claims)


def test_a_time_compares_by_its_distance(run):
    assert finding(run, "due")["message"] == 'state.out[0] is "<time+30d>" on a, and "<time+7d>" on b'
    assert messages(run, "due-alike") == []


@pytest.mark.slow
def test_the_reproducer_of_a_distance_fails_until_the_app_is_fixed(run, folder, tmp_path):
    script = run.out / finding(run, "due")["reproducer"]
    write(tmp_path, {"app.py": APP.replace("DAYS = 7", "DAYS = 30")})
    assert [run_script(sys.executable, script, cwd).returncode for cwd in (folder, tmp_path)] == [
        1,
        0,
    ]


def test_a_file_in_memory_compares_by_content(run):
    assert finding(run, "file")["observed"].startswith("state.out.content is \"b'99'\"")


def test_an_opaque_value_is_inconclusive_until_its_path_is_ignored(run):
    for result in (run.result("lazy", "b"), run.result("lazy-expected")):
        assert result["status"] == "inconclusive"
        assert (
            "<opaque generator>" in result["summary"] and "--ignore 'state.out.rows[*]'" in result["summary"]
        )
    assert messages(run, "lazy-accepted") == []
    assert finding(run, "lazy-differs")["observed"].startswith("state.out.n is 2")


def test_a_type_counts_where_json_data_hides_it(run):
    assert finding(run, "set")["message"] == "state.out is plain JSON data on a, and of type set on b"
    assert finding(run, "class")["observed"].startswith("state.out is of class Reject")
    assert messages(run, "record") == []


def test_an_id_that_two_places_shared_must_still_be_shared(run):
    assert "state.out.order has an id that is also in state.out.paid on a" in finding(run, "link")["message"]
