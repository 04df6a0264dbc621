"""Choosing a model and finding its credentials; and what the clients send, seen by respx."""

import base64
import hashlib
import json
import os
import stat
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding

from support import LANGGRAPH, LOCUS, cli, targets, write
from verify_claims._errors import InputError
from verify_claims._judging.model_replies import structural_difference
from verify_claims._models.access import Models
from verify_claims._models.accounts import oci_account, openai_account
from verify_claims._models.mock_server import MockServer
from verify_claims._models.signatures import Identity
from verify_claims._options import Options
from verify_claims._results import Observation, Step

PROFILE = "[DEFAULT]\nuser=u\nfingerprint=f\ntenancy=t\nregion=us-ashburn-1\nkey_file=~/key.pem\n"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write(tmp_path, {".oci/config": PROFILE, "key.pem": "-----BEGIN KEY-----\nplanted-key-line\n"})
    return tmp_path


@pytest.mark.parametrize(
    ("model", "named"), [("openai", "OPENAI_API_KEY"), ("locus=oci", "OCI_COMPARTMENT_ID")]
)
def test_a_missing_credential_is_named_before_anything_runs(tmp_path, model, named):
    env = {"OPENAI_API_KEY": "", "OCI_COMPARTMENT_ID": "", "VERIFY_CLAIMS_CACHE": str(tmp_path / "cache")}
    env["OCI_CONFIG_FILE"] = str(tmp_path / "none")
    run = cli("compare", "research-loop", *targets(LANGGRAPH, LOCUS), "--model", model, cwd=tmp_path, env=env)
    assert run.status == 2 and named in run.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("opneai", 'Did you mean "openai"'),
        ("gpt-4o", 'Did you mean "openai:gpt-4o"'),
        ("oci:", "names no model"),
        ("replay", "name the recording"),
        ("replay:no-such.json", "no-such.json: cannot be read"),
        ("c=fake", 'unknown target "c"'),
    ],
)
def test_a_bad_choice(model, message):
    with pytest.raises(InputError, match=message):
        Models(Options(models=(model,)), ["a", "b"])


@pytest.mark.parametrize(
    "env",
    [
        {"OPENAI_API_KEY": "planted key"},
        {"OPENAI_BASE_URL": "planted"},
        {"OPENAI_BASE_URL": "http://127.0.0.1:planted"},
        {"OPENAI_BASE_URL": "http://me:planted@127.0.0.1/v1"},
    ],
)
def test_a_bad_openai_setting_is_named_but_not_quoted(env):
    with pytest.raises(InputError, match=next(iter(env))) as raised:
        openai_account({"OPENAI_API_KEY": "k"} | env)
    assert "planted" not in str(raised.value)


def test_a_placeholder_key_is_not_blanked():
    assert openai_account({"OPENAI_API_KEY": "event"}).secrets == ()


def test_an_oci_profile_is_made_to_work_under_another_home(home):
    account = oci_account({"OCI_COMPARTMENT_ID": "c", "OCI_REGION": "eu-frankfurt-1"}, home)
    copy = Path(account.settings["config_file"])
    assert f"key_file={home / 'key.pem'}" in copy.read_text()
    assert os.name == "nt" or stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert (account.settings["region"], account.reads) == ("eu-frankfurt-1", (copy, home / "key.pem"))
    assert account.secrets == ("planted-key-line",)


@pytest.mark.parametrize(
    ("config", "env", "message"),
    [
        (PROFILE + "[WORK]\n", {"OCI_PROFILE": "WROK"}, 'no profile "WROK".*Did you mean "WORK"'),
        (PROFILE.replace("user=u\n", ""), {}, "has no user"),
        (PROFILE.replace("region=us-ashburn-1\n", ""), {}, "OCI_REGION is not set"),
        (PROFILE, {"OCI_REGION": "Chicago"}, "is no region"),
        (PROFILE + "security_token_file=~/gone\n", {}, "security_token_file .* is missing"),
        (PROFILE + "hunter2\n", {}, "config:7: expected"),
        ("hunter2=1\n", {}, "config:1: expected"),
    ],
)
def test_a_bad_oci_profile(home, config, env, message):
    write(home, {".oci/config": config})
    with pytest.raises(InputError, match=message) as raised:
        oci_account({"OCI_COMPARTMENT_ID": "c"} | env, home)
    assert "hunter2" not in raised.value.message


def test_a_signature_is_really_verified(tmp_path):
    identity, body = Identity(), b"{}"
    identity.write(tmp_path)
    key = serialization.load_pem_private_key((tmp_path / "key.pem").read_bytes(), None)
    headers = {"date": "today", "host": "here", "content-length": "2", "content-type": "application/json"}
    headers["x-content-sha256"] = base64.b64encode(hashlib.sha256(body).digest()).decode()
    covered = headers | {"(request-target)": "post /chat"}
    text = "\n".join(f"{name}: {value}" for name, value in covered.items()).encode()
    signature = base64.b64encode(key.sign(text, padding.PKCS1v15(), hashes.SHA256())).decode()
    headers["authorization"] = (
        f'Signature algorithm="rsa-sha256",headers="{" ".join(covered)}",'
        f'keyId="ST${identity.token}",signature="{signature}"'
    )
    assert identity.verify("/chat", headers, body) is None
    assert "not the one that was signed" in identity.verify("/chat", headers, b"[]")
    assert "does not match" in identity.verify("/other", headers, body)
    stranger = Identity()
    assert "keyId" in stranger.verify("/chat", headers, body)
    stranger.token = identity.token
    assert "does not match" in stranger.verify("/chat", headers, body)


def test_structure_is_outcome_nodes_and_types():
    def run(outcome="completed", runs=("a",), **state):
        step = Step(action="run", outcome=outcome, runs=dict.fromkeys(runs, len(str(state))), state=state)
        return Observation(outcome=outcome, steps=[step])

    assert structural_difference(run(text="one", score=1), run(text="another", score=0.5)) is None
    assert "outcome" in structural_difference(run(), run("failed"))
    assert "nodes" in structural_difference(run(), run(runs="ab"))
    assert "state" in structural_difference(run(notes=[]), run(notes=""))


@pytest.fixture
def settings(monkeypatch):
    """What respx does not see goes out on a real socket, so even a mocked endpoint is ours."""
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    with MockServer() as stand_in:
        basics = {
            "provider": "openai",
            "model": "gpt-4o-mini",
            "temperature": 0.2,
            "timeout": 30,
            "retries": 2,
        }
        yield basics | {"api_key": "sk-test", "base_url": stand_in.base_url}
    assert (stand_in.requests, stand_in.faults) == ([], [])


def on_httpx(framework, settings, monkeypatch):
    """openai 3 is built on httpx2, which respx does not patch, unless it is given an httpx client."""
    import httpx
    import openai

    if framework == "langgraph":
        from verify_claims_adapters.models.openai import connect

        return connect(settings, http_client=httpx.Client())
    from verify_claims_adapters.frameworks.locus.models import connect_openai

    real = openai.AsyncOpenAI
    monkeypatch.setattr(
        openai, "AsyncOpenAI", lambda **given: real(**given | {"http_client": httpx.AsyncClient()})
    )
    return connect_openai(settings)


@pytest.mark.parametrize("framework", ["langgraph", "locus"])
def test_what_an_openai_client_sends(framework, settings, respx_mock, monkeypatch):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "Hi"}}
    route = respx_mock.post(f"{settings['base_url']}/chat/completions").respond(json={"choices": [choice]})
    assert on_httpx(framework, settings, monkeypatch)("Hello") == "Hi"
    request = route.calls.last.request
    sent = json.loads(request.content)
    assert request.headers["authorization"] == "Bearer sk-test"
    assert (sent["temperature"], sent["messages"]) == (0.2, [{"role": "user", "content": "Hello"}])


@pytest.mark.parametrize("framework", ["langgraph", "locus"])
@pytest.mark.parametrize(("status", "attempts"), [(401, 1), (429, 3), (500, 3)])
def test_how_often_an_openai_client_tries(framework, status, attempts, settings, respx_mock, monkeypatch):
    route = respx_mock.post(f"{settings['base_url']}/chat/completions")
    route.respond(status, json={}, headers={"retry-after-ms": "1"})
    with pytest.raises(Exception, match=str(status)):
        on_httpx(framework, settings, monkeypatch)("Hello")
    assert route.call_count == attempts
