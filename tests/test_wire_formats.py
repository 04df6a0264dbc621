"""Every wire format, as its provider's own client meets it: mocked, recorded and replayed."""

import contextlib
import json
import math
import subprocess
from dataclasses import replace

import pytest

import provider_clients
from model_support import clients_python
from provider_clients import KEY, SCHEMA, TOOL
from verify_claims._models.chat import Reply, ToolCall
from verify_claims._models.formats.registry import format_of
from verify_claims._models.forwarding import Upstream
from verify_claims._models.mock_server import MockServer
from verify_claims._models.recording import Recorded, RecordedRun, Recording
from verify_claims._models.signatures import Identity

pytestmark = pytest.mark.slow

SECRET = "planted-key-of-the-user"
TEXT, REFUSAL, BROKEN = "It is on its way.", "I cannot help.", '{"order": '
ORDERS = [{"order": 7, "notes": ["two words"]}, {"order": 8}]
REPLIES = {
    "calls": Reply(tool_calls=[ToolCall(name="look_up", arguments=order) for order in ORDERS]),
    "refusal": Reply(refusal=REFUSAL),
    "malformed": Reply(tool_calls=[ToolCall(name="look_up", arguments=BROKEN)]),
    "error": Reply(status=429, text="Slow down"),
}
_OPENAI = (["", [], REFUSAL], ["", [BROKEN], ""], "RateLimitError")
_ANTHROPIC = ([REFUSAL, [], "refusal"], ["", [{}], "max_tokens"], "RateLimitError")
# What each client makes of a refusal, of a malformed call and of an error.
CLIENTS = {
    "OpenAI": _OPENAI,
    "Azure": _OPENAI,
    "Groq": _OPENAI,
    "Responses": _OPENAI,
    "Anthropic": _ANTHROPIC,
    "BedrockClaude": _ANTHROPIC,
    "Gemini": (["", [], "SAFETY"], ["", [], "MALFORMED_FUNCTION_CALL"], "RESOURCE_EXHAUSTED"),
    "Ollama": ([REFUSAL, [], ""], [BROKEN, [], ""], "status code: 429"),
    "Bedrock": ([REFUSAL, [], "content_filtered"], ["", [{}], "malformed_tool_use"], "ThrottlingException:"),
    "OCI": (*_OPENAI[:2], "TooManyRequests"),
}
ORIGINS = {
    "Groq": "https://api.groq.com",
    "Anthropic": "https://api.anthropic.com",
    "BedrockClaude": "https://bedrock-runtime.eu-west-1.amazonaws.com",
    "Gemini": "https://generativelanguage.googleapis.com",
    "Ollama": "http://localhost:11434",
    "Bedrock": "https://bedrock-runtime.eu-west-1.amazonaws.com",
    "OCI": "https://inference.generativeai.us-chicago-1.oci.oraclecloud.com",
}


class Rig:
    """A provider, a recorder that forwards to the provider, and a player of what was recorded."""

    def __init__(self, name, stack, identity, config):
        self.name, self.exchanges = name, []
        verify = identity.verify if name == "OCI" else None
        self.provider, self.recorder, self.player = (
            stack.enter_context(MockServer(answer, verify))
            for answer in (
                lambda request: REPLIES.get(request.prompt, Reply(text=TEXT)),
                self.record,
                self.play,
            )
        )
        bases = "AZURE_OPENAI_ENDPOINT GROQ_BASE_URL ANTHROPIC_BASE_URL GOOGLE_GEMINI_BASE_URL OLLAMA_HOST"
        env = dict.fromkeys(
            [*bases.split(), "AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "OCI_ENDPOINT"], self.provider.url
        )
        env |= {
            f"{one}_API_KEY": f"{SECRET}-{one}"
            for one in ("OPENAI", "AZURE_OPENAI", "GROQ", "ANTHROPIC", "GEMINI")
        }
        env |= {"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": SECRET, "AWS_SESSION_TOKEN": "token"}
        self.env = env | {
            "OPENAI_BASE_URL": self.provider.base_url,
            "OCI_CONFIG_FILE": config,
            "OCI_PROFILE": "api_key",
        }

    def record(self, request):
        sent = replace(request.sent, origin=ORIGINS.get(self.name, ""))
        reply = Upstream(self.env).answer(request.model_copy(update={"sent": sent}))
        self.exchanges.append(Recorded(request=request, reply=reply))
        return reply

    @property
    def recording(self):
        return Recording(runs=[RecordedRun(exchanges=self.exchanges)]).text()

    def play(self, request):
        """Answer in the recorded order, with nothing but the provider's own response."""
        if not hasattr(self, "answer"):
            self.answer = Recording.model_validate_json(self.recording).player()
        reply = self.answer(request)
        return Reply(status=reply.status, response=reply.response)


@pytest.fixture(scope="module")
def rigs(tmp_path_factory):
    folder, identity = tmp_path_factory.mktemp("oci"), Identity()
    config = str(identity.write(folder))
    with contextlib.ExitStack() as stack:
        rigs = {name: Rig(name, stack, identity, config) for name in CLIENTS}
        jobs = [[name, server.url] for name, rig in rigs.items() for server in (rig.recorder, rig.player)]
        env = rigs["OCI"].provider.env | {"OCI_CONFIG_FILE": config, "HOME": str(folder)}
        seen = iter(
            json.loads(
                subprocess.check_output(
                    [clients_python(), provider_clients.__file__, json.dumps(jobs)], env=env
                )
            )
        )
    for rig in rigs.values():
        rig.seen, rig.replayed = next(seen), next(seen)
    return rigs


@pytest.fixture(params=CLIENTS)
def rig(request, rigs):
    return rigs[request.param]


def test_the_client_reads_each_reply_whole_and_streamed(rig):
    refusal, malformed, error = CLIENTS[rig.name]
    for stream in (False, True):
        assert rig.seen[f"text {stream}"][:2] == [TEXT, []]
        assert rig.seen[f"calls {stream}"][:2] == ["", ORDERS]
        assert (rig.seen[f"refusal {stream}"], rig.seen[f"malformed {stream}"]) == (refusal, malformed)
        assert error in rig.seen[f"error {stream}"] and "Slow down" in rig.seen[f"error {stream}"]
    assert rig.seen.get("aside", 1) in (1, 2, 3)


def test_a_request_is_read_into_openais_terms(rig):
    asked = {request.prompt: request for request in rig.provider.requests}
    assert (asked["text"].tools, asked["text"].parameters["model"]) == (
        [{"type": "function", "function": TOOL}],
        "m",
    )
    form = asked["structured"].parameters["response_format"]
    assert (form["type"], form["json_schema"]["schema"] | {"propertyOrdering": 0}) == (
        "json_schema",
        SCHEMA | {"propertyOrdering": 0},
    )
    if rig.name != "Ollama":  # which cannot force a call
        assert asked["forced"].parameters["tool_choice"] == {
            "type": "function",
            "function": {"name": "look_up"},
        }


@pytest.mark.parametrize("name", ["OpenAI", "Azure", "Gemini", "Ollama", "Bedrock", "OCI"])
def test_similar_texts_have_near_vectors(rigs, name):
    tea, cup, tax = rigs[name].seen["embed"]
    assert (len(tea), math.hypot(*tea)) == (256, pytest.approx(1))
    assert math.dist(tea, cup) < math.dist(tea, tax) - 0.2
    assert tea == rigs["OpenAI"].seen["embed"][0]  # which came as base64


def test_a_recording_replays_and_can_answer_in_another_form(rig):
    # OCI's errors hold the time and the endpoint.
    assert {k: v for k, v in rig.replayed.items() if "error" not in k} == {
        k: v for k, v in rig.seen.items() if "error" not in k
    }
    assert CLIENTS[rig.name][2] in rig.replayed["error True"]
    for prompt, text, orders in (("text", TEXT, []), ("calls", "", ORDERS)):
        replies = [one.reply for one in rig.exchanges if one.request.prompt == prompt]
        assert [(r.text, [call.arguments for call in r.tool_calls]) for r in replies] == [(text, orders)] * 2
    assert SECRET not in rig.recording and KEY not in rig.recording


@pytest.mark.parametrize(
    ("name", "header", "value"),
    [
        ("OpenAI", "authorization", f"Bearer {SECRET}-OPENAI"),
        ("Azure", "api-key", f"{SECRET}-AZURE_OPENAI"),
        ("Groq", "authorization", f"Bearer {SECRET}-GROQ"),
        ("Anthropic", "x-api-key", f"{SECRET}-ANTHROPIC"),
        ("Gemini", "x-goog-api-key", f"{SECRET}-GEMINI"),
        ("Ollama", None, None),
    ],
)
def test_a_provider_gets_its_own_key_and_no_other(rigs, name, header, value):
    rig = rigs[name]
    for asked, got in zip(rig.recorder.requests, rig.provider.requests, strict=True):
        keys = {name: text for name, text in got.sent.headers.items() if SECRET in text or KEY in text}
        assert keys == ({header: value} if header else {})
        assert (got.sent.target, got.sent.body, format_of(got.sent)) == (
            asked.sent.target,
            asked.sent.body,
            format_of(asked.sent),
        )


def test_botocore_agrees_with_the_signature(rigs):
    sent = rigs["Bedrock"].provider.requests[-1].sent
    assert "%3A" in sent.target
    code = """if True:
        import json, sys
        from botocore import auth, awsrequest, credentials
        target, body, headers = json.loads(sys.argv[1])
        signed = {name: headers[name] for name in ("x-amz-date", "x-amz-security-token")}
        request = awsrequest.AWSRequest("POST", f"http://{headers['host']}{target}", signed, body.encode())
        request.context["timestamp"] = headers["x-amz-date"]
        signer = auth.SigV4Auth(credentials.Credentials("id", sys.argv[2], "token"), "bedrock", "eu-west-1")
        print(signer.signature(signer.string_to_sign(request, signer.canonical_request(request)), request))
    """
    given = json.dumps([sent.target, sent.data.decode(), sent.headers])
    signature = subprocess.check_output([clients_python(), "-c", code, given, SECRET], text=True).strip()
    assert sent.headers["authorization"].endswith(f"Signature={signature}")
