"""Comparing any function, on targets that have no known framework."""

import shutil

import pydantic
import pytest
import yaml

from own_support import finding
from support import AS_OF, ROOT, cli, write
from verify_claims_worker.own.function.arguments import bind, schema
from verify_claims_worker.protocol import CannotObserve

APP = """
    import dataclasses

    @dataclasses.dataclass
    class Line:
        price: int

    @dataclasses.dataclass
    class Order:
        lines: list[Line]

    seen = []

    def total(order: Order):
        seen.extend(line.price for line in order.lines)
        return sum(seen)

    async def total_later(order: Order):
        return total(order)

    def count(upto, reason="too far"):
        yield from range(upto)
        raise ValueError(reason)

    async def count_further(upto):
        for number in range(upto + 1):
            yield number
        raise ValueError("too far")

    def count_reworded(upto):
        return count(upto, "out of range")

    def fee(amount: int):
        return 0 if amount > 100 else 5

    def fee_lowered(amount: int):
        return 0 if amount >= 100 else 5

    def show(state):
        print("paid")

    def show_other(state):
        print("unpaid")

    def change(state):
        state["paid"] = True
        print("paid")
"""
TARGET = {"install": "six==1.17.0", "as-of": AS_OF}
ORDERS = [{"lines": [{"price": 2}]}, {"order": {"lines": [{"price": 3}]}}]


def calls(name, one, other, given):
    return {"id": name, "equivalent": {"call": {"a": f"app.py:{one}", "b": f"app:{other}"}, "input": given}}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    expect = {"state": {"result": 5}}
    claims = [
        calls("same", "total", "total_later", ORDERS),
        calls("printed", "show", "show_other", {"n": 1}),
        calls("changed", "show", "change", {"n": 1}),
        calls("yielded", "count", "count_further", [1]),
        calls("raised", "count", "count_reworded", [1]),
        calls("searched", "fee", "fee_lowered", None),
        calls("no-function", "seen", "seen", [1]),
        {
            "id": "sum",
            "target": "a",
            "behaviour": {"call": "app.py:total", "input": ORDERS, "expect": expect},
        },
    ]
    content = yaml.safe_dump({"targets": {"a": TARGET, "b": TARGET}, "claims": claims})
    folder = tmp_path_factory.mktemp("call")
    write(folder, {"app.py": APP, "call.yaml": content})
    return cli("check", "call.yaml", cwd=folder)


def test_a_list_is_several_calls_in_one_process(run):
    result = run.result("same", "b")
    assert result["status"] == run.result("sum")["status"] == "holds"
    assert [step["state"] for step in result["observed"]["steps"]] == [{"result": 2}, {"result": 5}]


@pytest.mark.parametrize(
    ("name", "shown"),
    [("printed", "unpaid"), ("changed", "arguments"), ("yielded", "events[1]"), ("raised", "out of range")],
)
def test_all_that_a_caller_gets_is_compared(run, name, shown):
    assert shown in finding(run, name)["message"]


def test_with_no_input_the_arguments_are_searched_for(run):
    assert "state.result" in finding(run, "searched")["message"]


def test_what_is_no_function_is_an_error(run):
    assert "write a function that runs it" in run.result("no-function", "a")["summary"]


def test_the_command_saves_its_claim_and_writes_a_reproducer(tmp_path):
    write(tmp_path, {"app.py": APP, "in.json": '"text"'})
    targets = [f"--target={name}=six==1.17.0" for name in "ab"]
    options = ["--input=in.json", "--no-search", "--save=saved.yaml", f"--as-of={AS_OF}", *targets]
    run = cli("compare", "--call=app.py:show", "--graph=b=app.py:show_other", *options, cwd=tmp_path)
    assert run.status == 1, run.stderr
    (saved,) = yaml.safe_load((tmp_path / "saved.yaml").read_text())["claims"]
    assert saved["equivalent"]["call"] == {"*": "app.py:show", "b": "app.py:show_other"}
    (script,) = (run.out / "repro").glob("*.py")
    assert "call:" in script.read_text() and "run: text" in script.read_text()


def ask(question: str, limit: int = 3): ...


@pytest.mark.parametrize(
    ("function", "value", "expected"),
    [
        (lambda: None, None, {}),
        (lambda: None, {}, {}),
        (ask, "why", {"question": "why"}),
        (ask, {"question": "why", "limit": 1}, {"question": "why", "limit": 1}),
        (lambda state: None, {"question": "why"}, {"state": {"question": "why"}}),
        (lambda state: None, {}, {"state": {}}),
        (lambda a, /, *, b: None, {"a": 1, "b": 2}, {"a": 1, "b": 2}),
        (lambda **rest: None, {"a": 1}, {"rest": {"a": 1}}),
    ],
)
def test_how_the_input_becomes_arguments(function, value, expected):
    assert bind(function, value).arguments == expected


@pytest.mark.parametrize("value", [None, {"questoin": "why"}])
def test_an_input_that_does_not_fit_is_no_failure_of_the_app(value):
    with pytest.raises(CannotObserve, match=r"does not fit ask\(question, limit\)"):
        bind(ask, value)


def test_the_input_schema_has_the_parameters():
    limit = {"type": "integer", "default": 3}
    assert schema(ask)["properties"] == {"question": {"type": "string"}, "limit": limit}
    assert schema(ask)["required"] == ["question"]


def test_a_model_is_built_from_its_fields_and_says_why_it_cannot_be():
    class Query(pydantic.BaseModel):
        query: str = pydantic.Field(min_length=2)

    def serve(query: Query): ...

    assert bind(serve, {"query": "why"}).arguments == {"query": Query(query="why")}
    with pytest.raises(CannotObserve, match="at least 2 characters"):
        bind(serve, {"query": "y"})


def example(folder, name):
    copy = shutil.copytree(ROOT / "examples" / name, folder / name)
    return cli("check", copy, cwd=folder)


@pytest.mark.slow
def test_the_agents_sdk_changed_the_history_after_a_handoff(tmp_path):
    result = example(tmp_path, "openai-agents").result("handoff", "new")
    assert result["status"] == "refuted", result["summary"]
    assert result["observed"]["state"]["result"]["history"][0]["role"] == "assistant"


@pytest.mark.slow
def test_a_pydantic_ai_result_compares_by_its_content(tmp_path):
    result = example(tmp_path, "pydantic-ai").result("ticket", "new")
    assert result["status"] == "holds", result["summary"]
    assert result["observed"]["state"]["result"]["output"] == {"reply": "It was delivered.", "solved": True}
    assert "A-1001 was delivered." in str(result["observed"]["state"]["result"]["history"])
