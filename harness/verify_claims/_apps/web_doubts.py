"""What the HTTP requests of a run leave open, and which client made an attempt that was refused."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from verify_claims._apps.http_messages import BLANK
from verify_claims._apps.http_stubs import HttpStub
from verify_claims._apps.web_services import generated_text
from verify_claims._models.web import WebRequest
from verify_claims._results import Finding
from verify_claims._wording import counted
from verify_claims_worker.protocol import Message

STUB_HTTP = 'Give the real reply under "http" in --tools, or record it with --allow and --record.'
_OUTPUTS = ("gave", "entered", "model", "step")
_BLANKED_FIELD = re.compile(rf'([\w.-]+)(?:=|": "){re.escape(BLANK)}["&]')


def unfit_replies(log: list[Message]) -> Iterator[tuple[str, str, int]]:
    """Yield the request, the problem and the step for each generated reply that the app could not use.

    A generated reply is good enough if the app does not read its body, or passes the body on whole. An app
    that looks for something in it takes its path for an empty or a broken reply, and not its usual one.
    A search has other means, so the replies that it steers have no id.
    """
    read = {event["id"] for event in log if event["event"] == "read"}
    step = 0
    for index, event in enumerate(log):
        step += event["event"] == "step"
        if event["event"] == "http" and "id" in event:
            request = WebRequest(**event["request"])
            name = f"{request.method} {request.url.partition('?')[0]}"
            if problem := _find_problem(
                generated_text(request), log[index + 1 :], is_read=event["id"] in read
            ):
                yield name, f"the reply to {name} was generated, and {problem}", step


def _find_problem(text: str, later: list[Message], *, is_read: bool) -> str | None:
    for event in later if is_read else ():
        if event["event"] == "missed" and event["text"] == text:
            return f'lacks the "{event["key"]}" that the app reads'
    for event in later:
        if event["event"] == "raised" or (event["event"] == "step" and event["result"].get("error")):
            return "the run failed after it"
        if event["event"] == "gave" and event.get("live") and str(event["result"]).startswith("raised "):
            return f"{event['name']} failed after it"
        if event["event"] in ("returned", "step"):  # the node has got past the reply
            break
    if is_read and not any(text in json.dumps(event) for event in later if event["event"] in _OUTPUTS):
        return "the app found nothing of use in it"
    return None


def caveats(log: list[Message]) -> Iterator[str]:
    events = [event for event in log if event["event"] == "http"]
    if generated := sum(bool(event.get("generated")) for event in events):
        yield f"The mock server generated the reply to {generated} of {counted(len(events), 'HTTP request')}."
    if fields := sorted(set(_BLANKED_FIELD.findall(json.dumps([event["request"] for event in events])))):
        yield f"These HTTP fields look like credentials, and were not compared: {', '.join(fields)}."


def unused_stubs(logs: Iterable[list[Message]], stubs: Sequence[HttpStub]) -> Iterator[Finding]:
    used = {event.get("stub") for log in logs for event in log if event["event"] == "http"}
    for stub in (stub for number, stub in enumerate(stubs) if number not in used):
        name = f"{stub.method or ''} {stub.url.partition('?')[0]}".strip()
        yield Finding(
            id=f"stub {name}", severity="warning", message=f"no request matched the stub for {name}"
        )


def name_client(refusal: Message, log: list[Message]) -> str:
    """Return a sentence on who made a refused connection, or "" if that is not known."""
    if not refusal["attempt"].startswith(("a connection", "a look-up", "a DNS")):
        return ""
    if refusal.get("client"):
        return f"The client is {refusal['client']}, whose requests cannot be intercepted. "
    # The kernel stopped native code or a child process, and no stack shows which.
    suspects = dict.fromkeys(event["name"] for event in log if event["event"] == "client")
    return (
        f"The app uses {' and '.join(suspects)}, whose requests cannot be intercepted. " if suspects else ""
    )
