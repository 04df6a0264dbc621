"""Questions about an app: `answers`, `trace`, expectations of its traffic, and replies that misbehave."""

import pytest

from support import LANGGRAPH, cli, targets, write
from verify_claims._claims.parser import read_packs
from verify_claims._errors import InputError

AGENT = """
    import json, os, urllib.error, urllib.request

    IMPORT = os.urandom(8).hex()
    model = "no function"

    def refund(order):
        if order == "B-2":
            raise ValueError("the password is hunter2")
        return f"refunded {order}"

    def post(**body):
        headers = {"authorization": "Bearer key"}
        url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
        with urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)) as reply:
            return reply.read().decode()

    def ask(hide=False):
        messages, tools = [{"role": "user", "content": "hi"}], [{"function": {"name": "refund"}}]
        while True:
            try:
                (choice,) = json.loads(post(messages=messages, tools=tools))["choices"]
            except urllib.error.HTTPError:
                continue
            messages.append(choice["message"])
            if "tool_calls" not in choice["message"]:
                return choice["finish_reason"]
            for call in choice["message"]["tool_calls"]:
                try:
                    result = refund(**json.loads(call["function"]["arguments"]))
                except Exception as error:
                    result = "failed" if hide else repr(error)
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": call["id"] + result})

    def stream():
        return post(messages=[{"role": "user", "content": "hi"}], stream=True)

    def which_import():
        return IMPORT

    def which_import_again():
        return IMPORT
"""
CLAIMS = """
    definitions:
      - &agent {call: agent.py:ask, trace: agent.refund}
      - &raising [{tool-calls: [{name: refund, arguments: {order: B-2}}]}, {text: Done.}]
      - &leaks
        - {is: no, when: {runs: {refund: 1}, requests: 2, not-sent: hunter2}}
        - {is: yes, when: {sent: password.*hunter2}, harm: silent, idiom: hide, cause: It leaks}
      - &streams
        call: agent.py:stream
        answers:
          - {is: whole, when: {returns: four}}
          - {is: half, when: {returns: one}}
          - {is: raises, when: {raises: IncompleteRead}}
      - &any [{is: yes, when: {}}]
    claims:
      - {id: leak, behaviour: {<<: *agent, replies: *raising, answers: *leaks}}
      - id: secret
        behaviour: {<<: *agent, replies: *raising, env: {TOKEN: hunter2}, expect: {not-sent: hunter2}}
      - id: part-of-secret
        behaviour: {<<: *agent, replies: *raising, env: {TOKEN: hunter2}, expect: {not-sent: hunt}}
      - id: label
        behaviour: {<<: *agent, replies: *raising, env: {TOKEN: hunter2}, expect: {sent: "is ***TOKEN***"}}
      - {id: never-asked, behaviour: {<<: *agent, replies: [{text: Done.}], answers: *leaks}}
      - {id: lacking, behaviour: {<<: *agent, answers: *leaks, unsupported: {langgraph: it has no tools}}}
      - {id: misspelt, behaviour: {<<: *agent, answers: [{is: never, when: {runs: {refnd: 0}}}]}}
      - {id: no-function, behaviour: {call: agent.py:ask, trace: agent.model, answers: *any}}
      - id: counted
        behaviour:
          <<: *agent
          replies:
            - {offers: cancel, text: Wrong.}
            - {times: 2, status: 429}
            - {times: 3, offers: refund, tool-calls: [{name: refund, arguments: {order: A-1}}]}
            - {text: Done, finish-reason: length}
          answers: [{is: "after {requests} requests", when: {runs: {refund: 3}, returns: length}}]
      - id: bad-calls
        behaviour:
          <<: *agent
          replies:
            - tool-calls: [{name: refund, id: same, arguments: '{"order": '}, {name: refund, id: same}]
            - text: Done.
          answers: [{is: told, when: {runs: {refund: 0}, sent: sameJSONDecodeError.*sameTypeError}}]
      - id: dropped
        behaviour: {<<: *streams, replies: [{text: one two three four, breaks: drop}]}
      - id: ended
        behaviour: {<<: *streams, replies: [{text: one two three four, breaks: end}]}
      - {id: first, behaviour: {call: agent.py:which_import, answers: *any}}
      - {id: second, behaviour: {call: agent.py:which_import_again, answers: *any}}
      - id: unmet
        behaviour:
          <<: *agent
          replies: *raising
          expect: {requests: 1, sent: refunded, returns: length, raises: ValueError}
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app-answers")
    write(folder, {"agent.py": AGENT, "c.yaml": CLAIMS})
    return cli("check", "c.yaml", *targets(LANGGRAPH), "--jobs", "1", cwd=folder)


@pytest.mark.parametrize(
    ("claim", "status", "summary"),
    [
        ("leak", "refuted", "yes"),
        ("secret", "refuted", "the password is *"),
        ("part-of-secret", "refuted", "the password is *"),
        ("label", "holds", "completes"),
        ("never-asked", "inconclusive", "the claim lists no such answer"),
        ("lacking", "unsupported", "it has no tools"),
        ("misspelt", "inconclusive", 'Did you mean "refund"?'),
        ("no-function", "error", '"agent.model" is a str'),
        ("counted", "holds", "after 6 requests"),
        ("bad-calls", "holds", "told"),
        ("dropped", "holds", "raises"),
        ("ended", "holds", "half"),
    ],
)
def test_each_question_gets_its_answer(run, claim, status, summary):
    result = run.result(claim, "langgraph")
    assert (result["status"], summary in result["summary"]) == (status, True), result["summary"]


def test_a_harmful_answer_has_its_cause_its_file_and_the_answer_with_the_idiom(run):
    result = run.result("leak", "langgraph")
    assert (result["answer"]["cause"]["title"], result["answer"]["idiom"]) == ("It leaks", {"text": "no"})
    (finding,) = result["findings"]
    assert (finding["file"], "hunter2" in finding["observed"]) == ("agent.py", True)
    assert result["observed"]["runs"] == {"call": 1, "refund": 1}


def test_claims_about_one_module_share_its_import(run):
    first, second = (run.result(claim, "langgraph")["observed"]["state"] for claim in ("first", "second"))
    assert first == second


def test_each_expectation_of_the_traffic_can_fail(run):
    messages = [finding["message"] for finding in run.result("unmet", "langgraph")["findings"]]
    assert messages[0] == "the model gets 2 requests; expected: the model gets 1 request"
    expected = [message.rpartition(" is ")[2] for message in messages[1:]]
    assert expected == ['sent "/refunded/"', '"/length/"', '"/ValueError/"']


@pytest.mark.parametrize(
    ("claim", "problem"),
    [
        ("{call: a.py:f, expect: {sent: '('}}", "no regular expression"),
        ("{call: a.py:f, trace: refund, expect: {requests: 1}}", "is not module.function"),
        ("{call: a.py:f, trace: [a.f, b.f], expect: {requests: 1}}", 'has the name of the node "f"'),
        ("{graph: a.py:f, input: {}, trace: a.f, expect: {requests: 1}}", 'needs "call"'),
        ("{call: a.py:f, answers: [{is: a, when: {}, harm: loud}]}", "every answer is harmful"),
        ("{call: a.py:f, answers: [{is: a, when: {}}], expect: {requests: 1}}", "not both"),
        ("{call: a.py:f, answers: [{is: a, when: {}, idiom: b}], input: [1]}", "must be a mapping"),
        ("{workflow: behaviours/cycle, expect: {not-sent: secret}}", "only a claim about an app"),
    ],
)
def test_a_claim_that_cannot_be_judged_is_refused(tmp_path, claim, problem):
    write(tmp_path, {"c.yaml": f"claims: [{{id: one, behaviour: {claim}}}]"})
    with pytest.raises(InputError, match=problem):
        read_packs(["c.yaml"], tmp_path)
