"""A generated program's `ask`: the run's model, with each exchange recorded."""

import importlib
from collections.abc import Callable

from verify_claims_worker import failures, journal
from verify_claims_worker.protocol import CannotObserve, Message


def connect(model: Message) -> Callable[[str], str]:
    module, _, function = model["client"].partition(":")
    try:
        client: Callable[[str], str] = getattr(importlib.import_module(module), function)(model["settings"])
    except Exception as error:
        raise CannotObserve(f"the model's client did not start: {failures.sentence(error)}") from error

    def ask(prompt: str) -> str:
        try:
            reply = client(prompt)
        except Exception as error:
            # A framework may swallow this, and the run must still not count against it.
            journal.write("fault", message=f"the model did not answer: {failures.sentence(error)}")
            raise
        journal.write("asked", prompt=prompt, reply=reply)
        return reply

    return ask
