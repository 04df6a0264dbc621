"""A generated program's `ask`: the run's model, with each exchange recorded."""

import importlib
from collections.abc import Callable

from verify_claims_worker import failures, journal
from verify_claims_worker.protocol import CannotObserve, Message


class Unrecorded(LookupError):
    """A recording has no reply to the prompt."""


def connect(model: Message) -> Callable[[str], str]:
    module, _, function = model["client"].partition(":")
    try:
        client: Callable[[str], str] = getattr(importlib.import_module(module), function)(model["settings"])
    except Exception as error:
        needs = failures.missing_dependency(error)
        advice = f'. It needs "{needs}"; add that to the target.' if needs else ""
        raise CannotObserve(
            f"the model's client did not start: {failures.sentence(error)}{advice}"
        ) from error
    failed: list[Exception] = []

    def ask(prompt: str) -> str:
        if failed:  # there will be no verdict, so a framework's retries would be paid for in vain
            raise failed[0]
        try:
            reply = client(prompt)
            if not isinstance(reply, str) or not reply.strip():
                raise ValueError("the reply is empty")
        except Exception as error:
            failed.append(error)
            if isinstance(error, Unrecorded):
                journal.write("unrecorded", prompt=prompt)
            # A framework may swallow this, and the run must still not count against it.
            journal.write("fault", message=f"the model did not answer: {failures.sentence(error)}")
            raise
        # The host blanks these too, but would not know the part of one that a node has cut out.
        for secret in model.get("secrets", ()):
            reply = reply.replace(secret, "***")
        journal.write("asked", prompt=prompt, reply=reply)
        return reply

    return ask
