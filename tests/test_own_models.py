"""The model and the tools of a user's graph: scripted, made up, stubbed and recorded."""

import json

import pytest

from own_support import check, claim, finding, messages
from support import LANGGRAPH, cli, targets, write

APP = """
    import json, os, urllib.request
    from langchain_core.messages import convert_to_openai_messages
    from langchain_core.tools import tool
    from langchain_core.utils.function_calling import convert_to_openai_tool
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def agent(prompt="Help.", price=5):
        @tool
        def quote(item: str) -> dict:
            '''Find a price.'''
            return {"item": item, "price": price}

        def ask(state):
            messages = [{"role": "system", "content": prompt}, *convert_to_openai_messages(state["messages"])]
            body = {"model": "m", "messages": messages, "tools": [convert_to_openai_tool(quote)]}
            url, key = os.environ["OPENAI_BASE_URL"] + "/chat/completions", os.environ["OPENAI_API_KEY"]
            request = urllib.request.Request(url, json.dumps(body).encode(), {"api-key": key})
            reply = json.load(urllib.request.urlopen(request))["choices"][0]["message"]
            return {"messages": [reply | {"content": reply["content"] or ""}]}

        builder = StateGraph(MessagesState)
        builder.add_node("ask", ask)
        builder.add_node("tools", ToolNode([quote]))
        builder.add_edge(START, "ask")
        builder.add_conditional_edges("ask", tools_condition)
        builder.add_edge("tools", "ask")
        return builder.compile()

    dearer, curt = agent(price=6), agent("Be curt.")
"""
CHAT = {"messages": [{"role": "user", "content": "What does tea cost?"}]}
REPLIES = [
    {"user": "tea", "tool-calls": [{"name": "quote", "arguments": {"item": "tea"}}]},
    {"after-tool": "quote", "text": "Not much."},
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, scripted = tmp_path_factory.mktemp("models"), {"input": CHAT, "replies": REPLIES}
    write(folder, {"app.py": APP})
    claims = [
        claim("tool", "agent", "dearer", **scripted),
        claim("tool-ignored", "agent", "dearer", **scripted, ignore="**.price"),
        claim("prompt", "agent", "curt", **scripted),
        claim("stubbed", "agent", "dearer", **scripted, tools={"quote": {"price": 1}}),
        claim("unscripted", "agent", input=CHAT),
    ]
    return check(folder, claims)


def test_the_runs_part_at_the_tool_or_the_request_that_changed(run):
    assert (
        finding(run, "tool")["parting"]["text"]
        == "Call 1 of quote has tools.quote.result.price 5 on a, and 6 on b."
    )
    assert messages(run, "tool-ignored") == []
    assert finding(run, "prompt")["parting"]["text"] == (
        'Request 1 to the model has model.messages[0].content "Help." on a, and "Be curt." on b.'
    )


def test_a_stub_takes_the_place_of_the_tool(run):
    assert messages(run, "stubbed") == ["the code of quote was replaced by a stub, and was not compared"]
    assert run.result("stubbed", "b")["observed"]["state"]["messages"][2]["content"] == '{"price": 1}'


def test_with_no_script_a_call_is_made_up_and_the_tool_is_spared(run):
    (message,) = messages(run, "unscripted")
    assert "the code of quote was not run" in message
    observed = run.result("unscripted", "b")["observed"]
    assert observed["runs"] == {"ask": 2, "tools": 1}
    assert "price" not in observed["state"]["messages"][2]["content"]


@pytest.mark.slow
def test_a_live_model_is_asked_once_and_its_recording_is_replayed_from_a_saved_claim(tmp_path):
    from verify_claims._models.mock_server import MockServer
    from verify_claims._models.script import Script

    write(tmp_path, {"app.py": APP, "in.json": json.dumps(CHAT)})
    sides = targets(f"a={LANGGRAPH}", f"b={LANGGRAPH}")
    command = ["compare", "app.py:agent", "--input=in.json", "--no-search", *sides]
    with MockServer(Script.model_validate({"replies": REPLIES}).answer) as provider:
        live = cli(*command, "--model=openai", "--record=live.json", cwd=tmp_path, env=provider.env)
    assert (live.status, len(provider.requests)) == (0, 2)
    assert (live.out / "recording.json").read_text() == (tmp_path / "live.json").read_text()

    replay = ["--model=replay:live.json", "--tools=live.json"]
    assert cli(*command, *replay, "--graph=b=app.py:dearer", "--save=ci/own.yaml", cwd=tmp_path).status == 0
    write(tmp_path, {"app.py": APP.replace("agent(price=6)", 'agent("Be kind.")')})
    changed = cli("check", "own.yaml", cwd=tmp_path / "ci")
    assert changed.status == 1
    assert 'messages[0].content was "Help." and is now "Be kind."' in finding(changed, "app-agent")["message"]
