"""The claims that need ReactiveGraph's Node driver: `driven.py CHECKOUT SCENARIO` prints what it saw as JSON.

Whatever goes wrong here ends with status 1, which the claims take as no verdict.
"""

import contextlib
import json
import os
import sys
from pathlib import Path

from reactivegraph.graph import GraphBuildError, ReactiveGraph
from reactivegraph.host import DriverError, DriverHost


@contextlib.contextmanager
def driven(declare):
    entry = Path(sys.argv[1], "packages", "driver", "dist", "main.js")
    if not entry.is_file():
        sys.exit("the checkout's driver is not built")
    env = os.environ | {"REACTIVEGRAPH_DRIVER_ENTRY": str(entry), "REACTIVEGRAPH_NODE_BIN": "node"}
    host = DriverHost(env=env, db_path=str(Path("driver.db").resolve()))
    try:
        host.start()
        host.handshake()
        yield ReactiveGraph.build(declare, host=host)
    finally:
        host.close()


def restart():
    effects = []

    def send(state):
        effects.append(state["order"])
        return {"sent": True}, "receipt-1"

    def declare(builder):
        builder.task("send", kind="effect", fn=send, on=("run",), reads=("order",), writes=("sent",))

    for _ in range(2):
        with driven(declare) as graph:
            graph.invoke("run", {"order": 1})
    return {"effects": len(effects)}


def conflict():
    def declare(builder):
        builder.task("left", fn=lambda state: {"value": 1}, on=("run",), writes=("value",))
        builder.task("right", fn=lambda state: {"value": 2}, on=("run",), writes=("value",))

    with driven(declare) as graph:
        try:
            list(graph.stream("run", {}, trace=True))
        except DriverError as error:
            if "conflict" not in str(error).lower():
                raise
            with contextlib.suppress(GraphBuildError):
                told = graph.explain_conflict()
                return {"rejected": True, "explained": sorted(map(str, (told["task"], told["winner"])))}
            return {"rejected": True}
    return {"rejected": False}


print(json.dumps({"restart": restart, "conflict": conflict}[sys.argv[2]]()))
