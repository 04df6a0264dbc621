"""Each kind of function that a stub can replace."""

import asyncio
import importlib
import sys

import pytest

from support import write
from verify_claims_worker.own.function_stubs import FunctionStubs
from verify_claims_worker.own.watching import Watch

SOURCE = """
    import contextlib, functools
    from os import getcwd

    class Base:
        def find(self, text):
            return "real"

        @classmethod
        def named(cls, text):
            return "real"

    class Child(Base):
        @staticmethod
        def static(text):
            return "real"

        def own(self, text):
            return super().find(text)

    class Client:
        def __enter__(self):
            return "real"

    @functools.lru_cache
    def cached(text):
        return "real"

    @contextlib.asynccontextmanager
    async def session():
        yield "real"

    async def enter():
        async with session() as value:
            return value

    def connect():
        with Client() as value:
            return value
"""
CALLS = {
    "Child.find": lambda app: app.Child().find("x"),
    "Child.named": lambda app: app.Child().named("x"),
    "Child.static": lambda app: app.Child().static("x"),
    "Child.own": lambda app: app.Child().own("x"),
    "Client": lambda app: app.connect(),
    "cached": lambda app: app.cached("x"),
    "session": lambda app: asyncio.run(app.enter()),
    "getcwd": lambda app: app.getcwd(),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_stub_answers_and_the_base_class_is_left_alone(tmp_path, monkeypatch, name):
    module = f"stubbed_{name.replace('.', '_')}"
    write(tmp_path, {f"{module}.py": SOURCE})
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    monkeypatch.setattr("verify_claims_worker.own.import_hooks._hooks", {})
    stubs = {f"{module}.{name}": [{"arguments": {}, "result": "stub"}]}
    tools = {"stubs": stubs, "recorded": None, "effects": [], "generated": "^$"}
    unused = dict.fromkeys(["disturbance", "made_up", "probes"])
    FunctionStubs(stubs, Watch({"tools": tools, "root": "/app", "control_flow": [], "runs": {}} | unused))
    app = importlib.import_module(module)
    assert (CALLS[name](app), app.Base().find("x"), app.Base.named("x")) == ("stub", "real", "real")
