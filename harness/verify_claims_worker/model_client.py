"""The `ask` function of a generated program: sends a prompt to the model and records the exchange."""

import importlib
from collections.abc import Callable

from verify_claims_worker import event_log, failures
from verify_claims_worker.protocol import CannotObserve, Message


class Unrecorded(LookupError):
    """Raised when a recording has no reply to the prompt."""


def connect(model: Message) -> Callable[[str], str]:
    module, _, function = model["client"].partition(":")
    try:
        client: Callable[[str], str] = getattr(importlib.import_module(module), function)(model["settings"])
    except Exception as error:
        needs = failures.missing_dependency(error)
        advice = f'. It needs "{needs}"; add that package to the target.' if needs else ""
        raise CannotObserve(
            f"the model's client did not start: {failures.sentence(error)}{advice}"
        ) from error
    failed: list[Exception] = []

    def ask(prompt: str) -> str:
        if failed:  # the run has no verdict now, so do not pay for a framework's retries
            raise failed[0]
        try:
            reply = client(prompt)
            if not isinstance(reply, str) or not reply.strip():
                raise ValueError("the reply is empty")
        except Exception as error:
            failed.append(error)
            if isinstance(error, Unrecorded):
                event_log.write("unrecorded", prompt=prompt)
            # Log the fault: a framework may swallow the exception, and must not be blamed for it.
            event_log.write("fault", message=f"the model did not answer: {failures.sentence(error)}")
            raise
        # The host masks secrets too, but would not recognise a fragment that a node cut out.
        for secret in model.get("secrets", ()):
            reply = reply.replace(secret, "***")
        event_log.write("asked", prompt=prompt, reply=reply)
        return reply

    return ask
