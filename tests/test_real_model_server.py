"""Recording a real model through llama.cpp's server, and replaying the recording once the server is gone."""

import pytest

from model_support import clients_python, llama_server
from support import cli, write

APP = """
    import openai, pydantic
    from langgraph.graph import START, StateGraph

    class Verdict(pydantic.BaseModel):
        good: bool

    def ask(state):
        client = openai.OpenAI()
        chat = client.chat.completions

        def saying(text, tokens):
            return {"model": "smol", "messages": [{"role": "user", "content": text}], "max_tokens": tokens}

        try:
            chat.create(**saying("word " * 600, 2))
        except openai.BadRequestError as error:
            overflow = error.type
        chunks = chat.create(**saying("What is the capital of France?", 10), temperature=0, stream=True)
        scored = chat.create(**saying("Yes or no?", 2), logprobs=True).choices[0]
        judged = chat.parse(**saying("Is tea good?", 30), temperature=0, response_format=Verdict).choices[0]
        return {
            "overflow": overflow,
            "streamed": "".join(chunk.choices[0].delta.content or "" for chunk in chunks if chunk.choices),
            "logprob": scored.logprobs.content[0].logprob,
            "good": judged.message.parsed.good,
            "responses": client.responses.create(model="smol", input="Hi", max_output_tokens=4).output_text,
        }

    graph = StateGraph(dict).add_node("ask", ask).add_edge(START, "ask").compile()
"""


@pytest.mark.slow
def test_a_real_servers_responses_are_recorded_and_replayed(tmp_path):
    write(tmp_path, {"app.py": APP, "in.json": '{"q": 1}'})
    sides = [f"--target={name}={clients_python()}" for name in "ab"]
    command = ["compare", "app.py:graph", "--input=in.json", "--no-search", "--timeout=300", *sides]
    with llama_server() as url:
        env = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "local"}
        live = cli(*command, "--model=live", "--record=live.json", cwd=tmp_path, env=env)
    assert live.status == 0, live.stdout + live.stderr
    state = live.result("app-graph", "b")["observed"]["state"]
    assert "Paris" in state["streamed"] and state["responses"] and state["good"] in (True, False)
    assert state["logprob"] < 0 and state["overflow"] == "exceed_context_size_error"

    replayed = cli(*command, "--model=replay:live.json", cwd=tmp_path)
    assert (replayed.status, replayed.result("app-graph", "b")["observed"]["state"]) == (0, state)
