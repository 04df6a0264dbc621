"""The mock server, as an unchanged `ChatOpenAI` meets it."""

import http.client
import json
import threading

import pydantic
import pytest
from werkzeug.serving import make_server
from werkzeug.utils import redirect

from support import write
from verify_claims._errors import InputError
from verify_claims._files.document import read_document
from verify_claims._models.chat import Message, Reply, Request, Unanswered, asking
from verify_claims._models.forwarding import Upstream
from verify_claims._models.mock_server import MockServer
from verify_claims._models.recording import Recorded, RecordedRun, Recording, read_recording
from verify_claims._models.script import read_script
from verify_claims._models.sent import Sent

SCRIPT = """
    format: 1
    replies:
      - user: order 7
        tool-calls:
          - {name: look_up, arguments: {order: 7, note: two words}}
          - {name: look_up, arguments: {order: 8}}
      - {after-tool: look_up, when: shipped, text: It is on its way.}
"""


HELLO = Request(messages=[], sent=Sent("POST", "/v1/chat/completions", {}, b'{"messages": []}'))


def upstream(base_url):
    return Upstream({"OPENAI_BASE_URL": base_url, "OPENAI_API_KEY": "sk-planted-secret"})


def look_up(order: int, note: str = "") -> str:
    """Finds an order."""
    return "shipped"


def script_at(path):
    return read_script(read_document(path))


@pytest.fixture
def script(tmp_path):
    write(tmp_path, {"replies.yaml": SCRIPT})
    return script_at(tmp_path / "replies.yaml")


@pytest.fixture
def chat(monkeypatch):
    def connect(stand_in, **more):
        from langchain_openai import ChatOpenAI

        for name, value in (stand_in.env | {"LANGSMITH_TRACING": "false", "NO_PROXY": "*"}).items():
            monkeypatch.setenv(name, value)
        model = ChatOpenAI(model="gpt-4o-mini", max_retries=0, stream_usage=True, **more)
        assert str(model.root_client.base_url) == f"{stand_in.base_url}/"
        return model.bind_tools([look_up])

    return connect


def converse(model, *, stream=False, system="Be brief."):
    def say(messages):
        if not stream:
            return model.invoke(messages)
        first, *rest = model.stream(messages)
        assert len(rest) > 3
        return sum(rest, first)

    messages = [("system", system), ("user", "Where is order 7?")]
    calling = say(messages)
    results = [{"role": "tool", "content": "shipped", "tool_call_id": c["id"]} for c in calling.tool_calls]
    return calling, say([*messages, calling, *results])


def post(stand_in, path, body, authorization="Bearer any"):
    connection = http.client.HTTPConnection(stand_in.address)
    connection.request("POST", path, body, {"Authorization": authorization})
    response = connection.getresponse()
    return response.status, json.loads(response.read())


@pytest.mark.parametrize("responses", [False, True])
@pytest.mark.parametrize("stream", [False, True])
def test_scripted_tool_calls(script, chat, stream, responses):
    with MockServer(script.answer) as stand_in:
        calling, answer = converse(chat(stand_in, use_responses_api=responses), stream=stream)
    assert [call["args"] for call in calling.tool_calls] == [{"order": 7, "note": "two words"}, {"order": 8}]
    assert len({call["id"] for call in calling.tool_calls}) == 2
    assert answer.text == "It is on its way."
    assert answer.usage_metadata["output_tokens"] == 5
    assert [request.stream for request in stand_in.requests] == [stream, stream]
    assert stand_in.requests[0].path == ("/v1/responses" if responses else "/v1/chat/completions")
    assert stand_in.requests[0].tools[0]["function"]["name"] == "look_up"


@pytest.mark.parametrize("responses", [False, True])
def test_a_live_run_is_recorded_and_replayed(script, chat, tmp_path, responses):
    exchanges = []

    def record(request):
        reply = upstream(provider.base_url).answer(request)
        exchanges.append(Recorded(request=request, reply=reply))
        return reply

    with MockServer(script.answer) as provider:
        with MockServer(record) as recorder:
            live = converse(chat(recorder, use_responses_api=responses), stream=True)
        assert [r.conversation() for r in provider.requests] == [r.conversation() for r in recorder.requests]
    (tmp_path / "r.json").write_text(Recording(runs=[RecordedRun(exchanges=exchanges)]).text())
    recording = read_recording(tmp_path / "r.json")
    assert "planted" not in recording.text()

    with MockServer(recording.player()) as player:
        replayed = converse(chat(player))
        assert [(m.text, m.tool_calls) for m in replayed] == [(m.text, m.tool_calls) for m in live]
        with pytest.raises(Exception, match="the recording lacks") as error:
            converse(chat(player), system="Be kind.")
    assert error.value.body["message"].endswith('messages[0].content was "Be brief." and is now "Be kind."')


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")  # langchain-openai's own
@pytest.mark.parametrize("responses", [False, True])
def test_structured_output(chat, responses):
    class Order(pydantic.BaseModel):
        number: int

    with MockServer(lambda _: Reply(text='{"number": 7}')) as stand_in:
        model = chat(stand_in, use_responses_api=responses).bound.with_structured_output(Order)
        assert model.invoke("Which?") == list(model.stream("Which?"))[-1] == Order(number=7)
    assert stand_in.requests[0].conversation()["response_format"]["json_schema"]["name"] == "Order"


def make_recording(*pairs):
    exchanges = [Recorded(request=asking(prompt), reply=Reply(text=text)) for prompt, text in pairs]
    return Recording(runs=[RecordedRun(exchanges=exchanges)])


def test_a_repeated_request_gets_its_replies_in_order():
    answer = make_recording(("roll", "3"), ("roll", "5")).player()
    assert [answer(asking("roll")).text for _ in range(3)] == ["3", "5", "5"]


def test_replay_overlooks_ids_and_times_but_nothing_else():
    prompt = "Ticket {}-0000-4000-8000-000000000000 of 2026-01-0{}T10:00:00Z costs {}"
    answer = make_recording((prompt.format("a" * 8, 1, 5), "fine")).player()
    assert answer(asking(prompt.format("b" * 8, 2, 5))).text == "fine"
    with pytest.raises(Unanswered, match=r"costs \[-5-\]\{\+6\+\}"):
        answer(asking(prompt.format("a" * 8, 1, 6)))


def test_a_script_names_what_it_lacks(script):
    with pytest.raises(Unanswered, match='no reply to the message "Hello"'):
        script.answer(Request(messages=[Message(role="user", content="Hello")]))


@pytest.mark.parametrize(
    ("path", "body", "authorization", "status"),
    [
        ("/v1/images/generations", "{}", "Bearer any", 404),
        ("/v1/chat/completions", "{", "Bearer any", 400),
        ("/v1/chat/completions", '{"messages": 1}', "Bearer any", 400),
        ("/v1/chat/completions", '{"messages": []}', "", 401),
        ("/20231130/actions/chat", "{}", "Bearer any", 401),
    ],
)
def test_what_it_cannot_serve_is_a_fault(path, body, authorization, status):
    with MockServer() as stand_in:
        assert post(stand_in, path, body, authorization)[0] == status
    assert (len(stand_in.faults), stand_in.requests) == (1, [])


def test_the_providers_error_is_passed_on_without_the_key():
    with MockServer(lambda _: Reply(status=401, text="sk-planted-secret is wrong")) as provider:
        reply = upstream(provider.base_url).answer(HELLO)
    assert reply.status == 401
    assert "*** is wrong" in reply.text and "planted" not in reply.text


def test_the_key_does_not_follow_a_redirect():
    with MockServer() as elsewhere:
        server = make_server("127.0.0.1", 0, redirect(f"{elsewhere.base_url}/chat/completions", 307))
        threading.Thread(target=server.handle_request, daemon=True).start()
        redirecting = upstream(f"http://127.0.0.1:{server.port}/v1")
        reply = redirecting.answer(HELLO)
        server.server_close()
    assert (reply.status, elsewhere.requests, elsewhere.faults) == (502, [], [])
    assert "Redirecting" in reply.text
    assert "did not answer" in redirecting.answer(HELLO).text


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (script_at, "replies:\n  - {when: a}\n", r"f:2.*replies nothing"),
        (script_at, "replies:\n  - {tool_calls: []}\n", r'f:2.*Did you mean "tool-calls"'),
        (read_recording, '{\n"runs": [,', "f:2: is not a recording"),
        (read_recording, '{"format": 1, "results": []}', "is not a recording: runs"),
        (read_recording, '{"format": 2}', "has format 2"),
    ],
)
def test_bad_files(tmp_path, read, text, message):
    (tmp_path / "f").write_text(text)
    with pytest.raises(InputError, match=message):
        read(tmp_path / "f")


@pytest.mark.parametrize(
    "change",
    [
        {"messages": [Message(role="user", content="Hello", name="critic")]},
        {"parameters": {"functions": [{"name": "refund"}]}},
        {"parameters": {"stop": ["Observation:"]}},
    ],
)
def test_replay_does_not_answer_another_speaker_or_another_form_of_reply(change):
    recorded = Recorded(request=asking("Hello"), reply=Reply(text="Hi"))
    answer = Recording(runs=[RecordedRun(exchanges=[recorded])]).player()
    assert answer(asking("Hello").model_copy(update={"parameters": {"stop": None, "top_p": 1}})).text == "Hi"
    with pytest.raises(Unanswered, match="is new"):
        answer(asking("Hello").model_copy(update=change))
