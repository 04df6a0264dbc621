"""Claims that compare two graphs of one app.py, as the targets a and b."""

import yaml

from support import AS_OF, LANGGRAPH, cli, write


def check(folder, claims, env=None):
    target = {"install": LANGGRAPH, "as-of": AS_OF}
    write(folder, {"own.yaml": yaml.safe_dump({"targets": {"a": target, "b": target}, "claims": claims})})
    return cli("check", "own.yaml", cwd=folder, env=env)


def claim(name, one, other=None, **more):
    graphs = {"a": f"app.py:{one}", "b": f"app:{other or one}"}
    return {"id": name, "equivalent": {"graph": graphs, "input": {"log": []}} | more}


def finding(run, claim):
    result = run.result(claim, "b")
    assert result["status"] == "refuted", result["summary"]
    return result["findings"][0]


def messages(run, claim):
    result = run.result(claim, "b")
    assert result["status"] == "holds", result["summary"]
    return [finding["message"] for finding in result["findings"]]
