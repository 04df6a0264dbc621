"""Streams, history, the store and logs are compared, and a framework's own records only where used."""

import json

import pytest
import yaml

from own_support import claim, finding, messages
from support import LANGGRAPH, cli, environment_of, write
from verify_claims._apps.differences import Judge
from verify_claims._apps.rules import Comparer, Rules
from verify_claims._apps.steps import read_app_steps, scenario_steps, written_steps
from verify_claims._apps.usage import Usage
from verify_claims._errors import InputError
from verify_claims._files.document import read_document
from verify_claims._results import Call, Observation, Step

APP = """
    import enum, logging, operator, random, time, uuid
    from typing import Annotated, TypedDict
    from langchain_openai import ChatOpenAI
    from langgraph.checkpoint.memory import MemorySaver
    from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
    from langgraph.config import get_store, get_stream_writer
    from langgraph.graph import START, StateGraph
    from langgraph.store.memory import InMemoryStore
    from langgraph.types import interrupt

    class State(TypedDict):
        log: Annotated[list, operator.add]

    def of(*nodes, parallel=False, **options):
        b, last = StateGraph(State), START
        for name, node in zip("abc", nodes):
            b.add_node(name, node).add_edge(last, name)
            last = START if parallel else name
        return b.compile(**options)

    def doing(action):
        return lambda state: {"log": [bool([action()])]}

    def storing(action):
        return of(doing(lambda: action(get_store())), store=InMemoryStore())

    kim = storing(lambda store: store.put(("points", "kim"), "sum", {"n": 10}))
    everybody = storing(lambda store: store.put(("points", "all"), "sum", {"n": 10}))
    deletes = storing(lambda store: store.delete(("points", "kim"), "sum"))
    idle = storing(lambda store: None)
    tidy = storing(lambda s: (s.delete(("p",), "k"), s.put(("p",), "k", {"n": 1})))
    forgetful = storing(lambda s: (s.put(("p",), "k", {"n": 1}), s.delete(("p",), "k")))

    def embed(texts):
        return [[float("cat" in text), float("dog" in text)] for text in texts]

    def recalling(query):
        def recall(state):
            for key, text in enumerate(["a cat", "a dog"]):
                get_store().put(("pets",), str(key), {"text": text})
            return {"log": [get_store().search(("pets",), query=query, limit=1)[0].value["text"]]}
        return of(recall)

    cat, dog = recalling("cat"), recalling("dog")

    def logs(): logging.getLogger("shop").warning("stock is low: %s", random.random())
    quiet, loud = of(doing(list)), of(doing(logs))

    def emitting(text): return of(of(doing(lambda: get_stream_writer()(text))))
    half, most = emitting("50%"), emitting("90%")

    def chatting(**options): return of(doing(lambda: ChatOpenAI(model="gpt-4o", **options).invoke("Hi")))
    tokens, untold = chatting(), chatting(tags=["nostream"])

    class Level(str, enum.Enum):
        HIGH = "high"

    class Lossy(JsonPlusSerializer):
        def loads_typed(self, data):
            value = super().loads_typed(data)
            return ["high"] if value == [Level.HIGH] else value

    typed = of(lambda state: {"log": [Level.HIGH]}, checkpointer=MemorySaver())
    lossy = of(lambda state: {"log": [Level.HIGH]}, checkpointer=MemorySaver(serde=Lossy()))

    def busy(state):
        time.sleep(random.random() / 200)
        get_stream_writer()({"id": str(uuid.uuid4()), "at": time.time()})
        get_store().put(("notes",), str(uuid.uuid4()), {"seen": len(state["log"])})
        return {"log": [str(uuid.uuid4())]}

    def ask(state): return {"log": [interrupt("Go on?")]}

    inner = of(busy, of(busy, busy, parallel=True), ask)
    tangle = of(of(busy, busy, parallel=True), inner, busy, checkpointer=MemorySaver(), store=InMemoryStore())
    b = StateGraph(State).add_node("a", doing(list)).add_node("b", doing(list)).add_node("c", doing(list))
    b.add_conditional_edges("a", lambda s: len(s["log"]) > 1, {True: "c", False: "b"})
    looping = b.add_edge(START, "a").add_edge("b", "a").add_edge("c", "__end__").compile()
    asking = of(doing(list), of(doing(list), ask), checkpointer=MemorySaver())
"""
SEARCH = {"search": True, "budget": "1"}
START = {"run": {"log": []}}
FORK = [
    START,
    {"resume": "yes"},
    {"edit": {"log": ["forked"]}, "checkpoint": {"before": "b"}},
    {"run": None, "checkpoint": "latest"},
    {"resume": "no", "checkpoint": "latest"},
    {"run": None, "checkpoint": {"before": "b/b"}},
    {"inspect": ["history", "interrupts", "drawing"]},
]


def check(folder, claims, embed="./app.py:embed"):
    target = {"python": str(environment_of(LANGGRAPH, "langchain-openai").interpreter)}
    graphs = {name: f"./app.py:{name}" for name in ("cat", "dog")}
    settings = {"graphs": graphs, "store": {"index": {"dims": 2, "embed": embed}}}
    content = yaml.safe_dump({"targets": {"a": target, "b": target}, "claims": claims})
    write(folder, {"app.py": APP, "langgraph.json": json.dumps(settings), "own.yaml": content})
    return cli("check", "own.yaml", cwd=folder)


def searched(name, one, other=None, **more):
    return claim(name, one, other, **SEARCH | more)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    claims = [
        searched("put", "kim", "everybody"),
        searched("delete", "idle", "deletes"),
        searched("contents", "tidy", "forgetful"),
        searched("index", "cat", "dog"),
        searched("logs", "quiet", "loud"),
        searched("custom", "half", "most"),
        searched("ignored", "half", "most", ignore=["events"]),
        searched("messages", "tokens", "untold"),
        searched("types", "typed", "lossy"),
        searched("tangle", "tangle", input=[START, {"resume": "yes"}]),
        searched("fork", "asking", input=FORK),
    ]
    return check(tmp_path_factory.mktemp("surfaces"), claims)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("put", 'store.put.namespace[1] is "kim" on a, and "all" on b'),
        ("delete", "store.delete runs never on a, and once on b"),
        ("contents", "store.items[0] is {"),
        ("index", 'state.log[0] is "a cat" on a, and "a dog" on b'),
        ("custom", 'events.custom of a[0] is "50%" on a, and "90%" on b'),
        ("messages", '"token_by_token": true} on a, and absent on b'),
        ("types", "in step 2 (inspect), state.log[*] is of type Enum on a, and plain JSON data on b"),
    ],
)
def test_what_a_caller_can_notice_refutes(run, name, message):
    assert message in finding(run, name)["message"]


def test_a_follow_up_is_no_searched_scenario_but_has_a_story(run):
    assert run.result("custom", "b")["scenarios"] == 1
    assert finding(run, "custom")["story"]["scenario"]["steps"][0]["stream"] == "custom"
    assert messages(run, "ignored") == []


def test_a_warning_that_one_side_logs_is_listed(run):
    (message,) = messages(run, "logs")
    assert message.startswith("only b logs, at app.py:") and "stock is low" in message


def test_parallel_nodes_subgraphs_and_generated_ids_do_not_differ_from_themselves(run):
    assert messages(run, "tangle") == []
    assert run.result("tangle", "b")["caveats"] == []


def test_steps_fork_and_replay_and_read_the_history(run):
    steps = run.result("fork", "b")["observed"]["steps"]
    assert "forked" in steps[4]["state"]["log"] and steps[4]["state"]["log"][-1] == "no"
    assert "yes" not in steps[4]["state"]["log"]
    assert "b/b" in steps[5]["runs"] and "a" not in steps[5]["runs"]
    seen = steps[6]["surfaces"]
    assert "update" in [snapshot["metadata"]["source"] for snapshot in seen["history"]]
    assert seen["interrupts"][0]["value"] == "Go on?" and seen["drawing"]["edges"]["a -> b"] == "fixed"


def test_an_index_with_a_providers_model_asks_the_mock_server(tmp_path):
    run = check(tmp_path, [searched("index", "cat")], embed="openai:text-embedding-3-small")
    calls = run.result("index", "b")["observed"]["steps"][0]["calls"]
    assert messages(run, "index") == []
    assert [call["kind"] for call in calls] == ["store", "model"] * 3


@pytest.mark.parametrize(("one_framework", "paths"), [(True, ["store.put", "store.items[0]"]), (False, [])])
def test_the_store_is_not_held_against_a_port_whose_adapter_does_not_see_it(one_framework, paths):
    put = Call(kind="store", name="put", after=0, sent={"key": "k"})
    sides = [{"calls": [put], "surfaces": {"store": [put.sent]}}, {}]
    runs = [
        Observation(outcome="completed", steps=[Step(action="run", outcome="completed", **x)]) for x in sides
    ]
    assert [
        one.path for one in Judge(Comparer(Rules(), {}), False, one_framework).differences(*runs)
    ] == paths


WRITES = [("metadata", ["values", "next", "metadata"]), ("writes", ["step", "source", "writes"])]
RESULT = [("task_result", ["task", "task_result"]), ("payload", ["type", "payload"])]


@pytest.mark.parametrize(
    ("source", "surface", "levels", "line"),
    [
        ("for s in g.get_state_history(t):\n  s.metadata['writes']", "history", WRITES, 2),
        ("for s in g.get_state_history(t):\n  send(s.metadata)", "history", WRITES, 2),
        ("for s in g.get_state_history(t):\n  s.metadata['step']", "history", WRITES, None),
        ("g.get_state(t).values", "history", WRITES, None),
        ("g.get_state(t).values", "history", [], None),
        ("document.metadata['writes']", "history", WRITES, None),
        ("print(*g.stream(x, stream_mode='debug'))", "debug", RESULT, 1),
        ("MODES = ['debug']\nsend(g.stream(x, stream_mode=MODES))", "debug", RESULT, 1),
        ("level = 'debug'\ng.stream(x, stream_mode='updates')", "debug", RESULT, None),
        ("[e for e in g.stream(x, stream_mode='debug') if e['type'] == 'task']", "debug", RESULT, None),
        ("r['__interrupt__'][0].value", "interrupts", [("ns", ["value", "ns"])], None),
        ("r['__interrupt__'][0].ns", "interrupts", [("ns", ["value", "ns"])], 1),
    ],
)
def test_a_part_is_used_where_the_source_reads_it(tmp_path, source, surface, levels, line):
    write(tmp_path, {"view.py": source})
    found = Usage([tmp_path / "view.py"]).find(surface, levels, is_added=False)
    assert found == (line and (tmp_path / "view.py", line))


def read_steps(folder, steps):
    write(folder, {"in.json": json.dumps(steps)})
    return read_app_steps(read_document(folder / "in.json"))


def test_the_steps_are_saved_as_they_were_written(tmp_path):
    steps = [*FORK, START | {"stream": ["debug", "values"], "subgraphs": True, "if-used": True}]
    assert written_steps(scenario_steps(written_steps(read_steps(tmp_path, steps)), literal=False)) == steps


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (START | {"stream": ["events", "values"]}, "takes no modes"),
        (START | {"subgraphs": True}, 'goes with "stream"'),
        ({"inspect": True, "checkpoint": "latest"}, '"checkpoint" goes with'),
    ],
)
def test_options_that_do_not_go_together_are_refused(tmp_path, step, message):
    with pytest.raises(InputError, match=f"in.json:1.*{message}"):
        read_steps(tmp_path, [START, step])


def on_checkpoint_releases(folder, source, steps, langgraph, old, new, budget):
    header = APP.replace("from langchain_openai import ChatOpenAI", "").partition("    def doing")[0]
    pins = f"langgraph=={langgraph}\nlanggraph-checkpoint=={old}\n"
    write(folder, {"app.py": header + source, "in.json": json.dumps(steps), "requirements.txt": pins})
    sides = [f"--target=old=langgraph-checkpoint=={old}", f"--target=new=langgraph-checkpoint=={new}"]
    options = ["--project=.", "--input=in.json", f"--budget={budget}", *sides]
    return cli("compare", "app.py:graph", *options, cwd=folder).result("app-graph", "new")


@pytest.mark.slow
def test_an_enum_that_comes_back_as_text_is_one_difference(tmp_path):
    source = """
    class Level(enum.StrEnum):
        HIGH = "high"

    graph = of(lambda state: {"log": [Level.HIGH]}, checkpointer=MemorySaver())
    """
    result = on_checkpoint_releases(
        tmp_path, source, [START, "inspect", START], "0.3.5", "2.0.24", "2.0.21", 12
    )
    (found,) = result["findings"]
    assert (
        result["status"] == "refuted"
        and "of type Enum on old, and plain JSON data on new" in found["message"]
    )


@pytest.mark.slow
def test_a_warning_that_only_the_new_release_logs_is_listed(tmp_path):
    source = """
    from pydantic import BaseModel

    class Invoice(BaseModel):
        total: int

    graph = of(lambda state: {"log": [Invoice(total=1)]}, checkpointer=MemorySaver())
    """
    result = on_checkpoint_releases(tmp_path, source, [START, START], "1.0.10", "4.0.0", "4.0.1", 1)
    (found,) = result["findings"]
    assert (
        result["status"] == "holds"
        and "only new logs" in found["message"]
        and "app.Invoice" in found["message"]
    )


def across(folder, graph, old, new, steps, **files):
    source = APP.replace("from langchain_openai import ChatOpenAI", "")
    write(folder, {"app.py": source, "in.json": json.dumps(steps)} | {f"{k}.py": v for k, v in files.items()})
    sides = [f"--target=old=langgraph=={old}", f"--target=new=langgraph=={new}"]
    run = cli("compare", f"app.py:{graph}", "--input=in.json", "--budget=1", *sides, cwd=folder)
    return run.result(f"app-{graph}", "new")


@pytest.mark.slow
def test_changed_history_refutes_only_at_a_line_that_reads_it(tmp_path):
    unused = across(tmp_path, "typed", "0.4.10", "0.5.4", [START])
    assert unused["status"] == "holds" and "the history (metadata.writes)" in unused["caveats"][0]
    audit = "def trail(g, t):\n    return [s.metadata['writes'] for s in g.get_state_history(t)]"
    found = across(tmp_path, "typed", "0.4.10", "0.5.4", [START], audit=audit)["findings"][0]
    assert (found["story"]["file"], found["story"]["line"]) == ("audit.py", 2)


@pytest.mark.slow
def test_a_step_that_asks_for_the_debug_stream_uses_all_of_it(tmp_path):
    found = across(tmp_path, "quiet", "0.5.4", "1.0.10", [START | {"stream": "debug"}])["findings"][0]
    assert "payload.result" in found["message"] and found["file"] == "in.json"


@pytest.mark.slow
def test_the_tasks_stream_is_used_field_by_field(tmp_path):
    names = "def names(g):\n    return [task['name'] for task in g.stream({}, stream_mode='tasks')]"
    result = across(tmp_path, "quiet", "0.5.4", "1.0.10", [START], view=names)
    assert result["status"] == "holds" and "the tasks stream (result)" in result["caveats"][0]


@pytest.mark.slow
def test_a_resume_that_carries_the_checkpoints_id_is_tried_unasked(tmp_path):
    result = across(tmp_path, "asking", "1.0.10", "1.1.6", [START, {"resume": "yes"}])
    assert "b/a runs never on old, and once on new" in result["findings"][0]["message"]


@pytest.mark.slow
def test_a_drawing_that_gains_an_edge_refutes_a_project_that_draws(tmp_path):
    result = across(tmp_path, "looping", "0.3.31", "0.3.32", [START], draw="looping.get_graph()")
    assert result["findings"][0]["message"].endswith("draw.py:1 uses that")
