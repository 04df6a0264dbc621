"""The warnings that only one side sends through `logging`."""

import re
from collections.abc import Iterator, Sequence

from verify_claims._apps.masks import GENERATED
from verify_claims._apps.subject import InstalledApp
from verify_claims._errors import shown
from verify_claims._results import Finding
from verify_claims._wording import shortened
from verify_claims_worker.protocol import Message

_LISTED, _WIDTH = 5, 400


def one_sided(ours: Sequence[Message], theirs: Sequence[Message], app: InstalledApp) -> Iterator[Finding]:
    """Yield a warning for each of `app`'s `logged` events whose text and statement the other side lacks."""
    known = {key for event in theirs for key in (_text(event), event["source"])}
    new = {event["source"]: event for event in ours if known.isdisjoint((_text(event), event["source"]))}
    for event in list(new.values())[:_LISTED]:
        file = shown(app.launcher.contents.root / event["file"]) if "file" in event else None
        place = f"at {file}:{event['line']}" if file else f"in {event['logger']}"
        text = shortened(" ".join(event["message"].split()), _WIDTH)
        yield Finding(
            id=f"logged {event['logger']} {event['source']}",
            severity="warning",
            message=f"only {app.runner.target.name} logs, {place}: {text}",
            file=file,
            line=event.get("line"),
        )


def _text(event: Message) -> str:
    return re.sub(GENERATED, "", event["template"])
