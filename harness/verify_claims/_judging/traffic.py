"""Judge what a run sent to its model, and what its caller got, against patterns."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from verify_claims._files.schema import FileModel, Text
from verify_claims._judging.order import Order
from verify_claims._results import Step


def _compiled(pattern: str) -> re.Pattern[str]:
    """A secret's label, such as `***TOKEN***`, stands for itself."""
    return re.compile(re.sub(r"\*\*\*[\w:]+\*\*\*", lambda label: re.escape(label[0]), pattern), re.DOTALL)


def _compiles(pattern: str) -> str:
    try:
        _compiled(pattern)
    except re.error as error:
        raise ValueError(f'"{pattern}" is no regular expression: {error}.') from None
    return pattern


Pattern = Annotated[Text, AfterValidator(_compiles)]


class TrafficExpectation(FileModel):
    """Each pattern is a regular expression that is searched for, in which `.` matches a line break too."""

    requests: int | None = Field(None, ge=0)
    """How many requests an app's model has got since the first step, with the client's retries."""
    sent: Pattern | None = None
    """In the text of the latest request's messages."""
    not_sent: Pattern | None = None
    """In no request."""
    returns: Pattern | None = None
    """In the state as JSON."""
    raises: Pattern | None = None
    """In `Type: message` of the exception that the caller gets, or of one of its causes."""

    @property
    def is_about_traffic(self) -> bool:
        return self.requests is not None or any((self.sent, self.not_sent, self.returns, self.raises))


def find_unmet(
    expect: TrafficExpectation, steps: Sequence[Step], order: Order
) -> Iterator[tuple[Any, str, Any, Any]]:
    """Judge the last of the steps. Yield the aspect, the name, and the expected and observed values."""

    def has(text: str, pattern: str) -> bool:
        # The runs hold labels in place of secrets, and a pattern for a secret must find it all the same.
        return any(_compiled(pattern).search(one) for one in {text, order.restored(text)})

    def shown(pattern: str) -> str:
        return f"/{order.blanked(pattern)}/"

    requests = [call.sent for step in steps for call in step.calls if call.kind == "model"]
    if expect.requests not in (None, len(requests)):
        yield "model", "requests", expect.requests, len(requests)
    if expect.sent and not has("\n".join(texts := _texts(requests[-1]) if requests else []), expect.sent):
        yield "model", "sent", shown(expect.sent), "".join(texts[-1:])
    if pattern := expect.not_sent:
        whole = (json.dumps(request, ensure_ascii=False) for request in requests)
        candidates = [*(text for request in requests for text in _texts(request)), *whole]
        if found := next((text for text in candidates if has(text, pattern)), None):
            yield "model", "sent", f"nothing like {shown(pattern)}", found
    state, error = steps[-1].state, steps[-1].error
    if expect.returns and not has(json.dumps(state, ensure_ascii=False), expect.returns):
        yield "state", "the result", shown(expect.returns), state.get("result", state)
    raised = [f"{link.type}: {link.message}" for link in error.chain] if error else []
    if expect.raises and not any(has(text, expect.raises) for text in raised):
        yield "error", "the exception", shown(expect.raises), error and error.type


def _texts(request: dict[str, Any]) -> list[str]:
    contents = [message["content"] for message in request.get("messages", ())]
    return [one if isinstance(one, str) else json.dumps(one, ensure_ascii=False) for one in contents]
