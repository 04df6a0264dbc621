"""No value from --env is saved or shown unless it is plainly harmless."""

import base64
import json
from urllib.parse import quote

import pytest

from support import LANGGRAPH, cli, targets, write
from verify_claims._apps.environment import Variables, read_variables
from verify_claims._errors import InputError

HARMLESS = [
    "MAX_TOKENS=1000",
    "MAX_OUTPUT_TOKENS=200000",
    "TOKEN_LIMIT=4096",
    "PASS_THRESHOLD=0.5",
    "AUTH_MODE=basic",
    "PLAN=pro",
    "DEBUG=true",
    "USE_AUTH=false",
    "TEMPERATURE=0.25",
    "AWS_REGION=eu-west-1",
    "MODEL=openai:gpt-4o-mini",
    "LOG_LEVEL=INFO",
    "SHOP_URL=http://localhost:8000/v1",
]
# Each with the part that an app may show alone.
SECRET = {
    "DB=postgresql://localhost/db?user=app&password=planted": "planted",
    "DB=postgres://app:pl%40nted@db/shop": "pl@nted",
    "DB=postgres://app:pl@n/ted@db/shop": quote("pl@n/ted", safe=""),
    "DB=redis://:planted@db:6379": "planted",
    "DB=https://app:planted@db": base64.b64encode(b"app:planted").decode(),
    "DB=host=db password='two words'": "two words",
    "DB=Server=db;Pwd={a;b;c};Uid=app": "a;b;c",
    "DB=Server=db;Password=two words;Uid=app": "two words",
    "DB=AccountName=x;AccountKey=cGxhbnRlZA==": "cGxhbnRlZA==",
    "DB=app:planted@tcp(db:3306)/shop": "planted",
    "DB=jdbc:oracle:thin:app/planted@db:1521": "planted",
    "DB=jdbc:sqlserver://db;user=app;password=planted": "planted",
    'ACCOUNT={"user": "app", "client_secret": "planted"}': "planted",
    "ALERTS=https://hooks.example.org/services/T0/B0/plantedpart": "plantedpart",
    "NOTIFY=https://example.org/in/4f9a77c1d2e3": "4f9a77c1d2e3",
    "ERRORS=https://planted@example.org/1": "planted",
    "HEADER=Bearer planted": "planted",
    "MODEL=sk-plantedpart": "sk-plantedpart",
    "ANYTHING=swordfish": "swordfish",
    "ADMIN_PASSWORD=12345": "12345",
    "CARD_PIN=4711": "4711",
}


def variables(*entries, base):
    return read_variables([(entry, None) for entry in entries], base)


@pytest.mark.parametrize("entry", HARMLESS)
def test_a_harmless_value_is_kept(entry, tmp_path):
    name, _, value = entry.partition("=")
    read = variables(entry, base=tmp_path)
    assert read.spelt_out == (name,) and read.blanked(f"is {value}") == f"is {value}"


@pytest.mark.parametrize(("entry", "part"), SECRET.items())
def test_any_other_value_is_blanked_and_so_are_its_parts(entry, part, tmp_path):
    name, _, value = entry.partition("=")
    read = variables(entry, base=tmp_path)
    assert read.spelt_out == ()
    assert read.blanked(f"is {value}.") == f"is ***{name}***."
    for text in (f"is {part}.", json.dumps(f"line\n{part}"), repr({"a": value}), quote(value, safe="")):
        assert part not in read.blanked(text) and name in read.blanked(text)


def test_texts_that_differ_still_differ_once_blanked():
    blanked = Variables({"A_KEY": "first/secret", "B_KEY": "second-secret", "ACCOUNT": "12345678"}).blanked
    values = ["first/secret", "first%2Fsecret", "second-secret", "***", "12345678", 12345678]
    shown = blanked(values)
    assert len(set(shown)) == len(values) and "secret" not in str(shown) and "1234" not in str(shown)
    assert blanked(shown) == shown


def test_ordinary_text_stays_as_it_is():
    blanked = Variables({"DB": "postgresql://shopper:test@localhost:5432/orders", "WHO": "user"}).blanked
    state = {"test": "The latest orders of a shopper, on localhost", "role": "user", "port": 5432}
    assert blanked(state) == state


def test_a_file_may_have_escapes_and_values_of_several_lines(tmp_path):
    write(tmp_path, {"test.env": 'export A="one\ntwo"\nB="say \\"hi\\"" # note\nC=${A}\nD\n'})
    assert variables("./test.env", base=tmp_path).values == {"A": "one\ntwo", "B": 'say "hi"', "C": "${A}"}


def test_an_error_does_not_repeat_a_secret(tmp_path):
    with pytest.raises(InputError) as error:
        variables("postgres://app:planted@db", base=tmp_path)
    assert "planted" not in str(error.value)


APP = """
    import os
    from langgraph.graph import START, StateGraph

    def showing(name):
        node = lambda state: {"text": "limit 1000", "used": os.environ[name].rpartition("=")[2]}
        return StateGraph(dict).add_node("n", node).add_edge(START, "n").compile()

    old, new = showing("PG"), showing("AZURE")
"""
COMPARE = ["compare", "app.py:old", "--input=in.json", *targets(f"a={LANGGRAPH}", f"b={LANGGRAPH}")]


def test_no_file_holds_a_secret_and_the_saved_claim_runs(tmp_path):
    write(tmp_path, {"app.py": APP, "in.json": '{"n": 1}'})
    secrets = {"PG": "host=db password=planted_1", "AZURE": "AccountName=x;AccountKey=planted_2"}
    options = [f"--env={name}={value}" for name, value in (secrets | {"MAX_TOKENS": 1000}).items()]
    run = cli(*COMPARE, "--graph=b=app.py:new", "--budget=3", "--save=saved.yaml", *options, cwd=tmp_path)
    assert run.status == 1 and "PG, AZURE" in run.stderr
    texts = [file.read_text() for file in tmp_path.rglob("*") if file.is_file()]
    assert list(run.out.glob("repro/*")) and not any("planted" in text for text in (run.stdout, *texts))
    assert "limit 1000" in json.dumps(run.report)
    assert cli("check", "saved.yaml", cwd=tmp_path, env=secrets).status == 1


@pytest.mark.parametrize(
    "text", ['{"my": "data"}', "notes", '{"runs": []}', '{"format": 1, "runs": [{"a": 1}]}']
)
def test_record_refuses_a_file_that_is_no_recording(tmp_path, text):
    write(tmp_path, {"app.py": APP, "in.json": "{}", "mine.json": text})
    run = cli(*COMPARE, "--record=mine.json", "--save=saved.yaml", cwd=tmp_path)
    assert run.status == 2 and "is not a recording" in run.stderr
    assert (tmp_path / "mine.json").read_text() == text
    assert not run.out.exists() and not (tmp_path / "saved.yaml").exists()


def test_record_replaces_a_recording(tmp_path):
    write(tmp_path, {"app.py": APP, "in.json": "{}", "old.json": '{"format": 1, "runs": []}'})
    assert cli(*COMPARE, "--no-search", "--record=old.json", "--env=PG=1", cwd=tmp_path).status == 0
    assert json.loads((tmp_path / "old.json").read_text())["runs"]


ASKING = """
    import os
    from langchain_core.tools import tool
    from langchain_openai import ChatOpenAI
    from langgraph.graph import START, StateGraph

    @tool
    def look_up(company: str) -> str:
        "Look up a company."
        return company

    def node(state):
        company = os.environ["COMPANY"]
        reply = ChatOpenAI(model="m").invoke(f"Who is {company}?").content
        return {"sizes": [len(reply), len(look_up.invoke({"company": company}))]}

    old = StateGraph(dict).add_node("n", node).add_edge(START, "n").compile()
"""


def test_a_recording_with_blanked_values_replays(tmp_path):
    write(tmp_path, {"app.py": ASKING, "in.json": "{}", "requirements.txt": "langchain-openai"})
    options = [*COMPARE, "--no-search", "--project=.", "--env=COMPANY=Planted Ltd"]
    recorded = cli(*options, "--record=kept.json", cwd=tmp_path).report["results"][-1]["observed"]["state"]
    assert "Planted" not in (tmp_path / "kept.json").read_text()
    run = cli(*options, "--model=replay:kept.json", "--tools=kept.json", cwd=tmp_path)
    assert run.status == 0 and run.report["results"][-1]["observed"]["state"] == recorded
