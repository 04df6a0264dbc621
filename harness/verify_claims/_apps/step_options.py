"""The options by which a step on an app asks for streams, history or an earlier checkpoint."""

from typing import Literal

from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text

Stream = Literal["values", "updates", "messages", "custom", "debug", "tasks", "checkpoints", "events"]
View = Literal["history", "interrupts", "drawing"]


class Checkpoint(FileModel):
    before: Text
    """A node, or `outer/inner` for one in a subgraph."""


def as_list(written: object) -> list[str]:
    """Return the names of an option that takes one, several, or a flag."""
    names = [written] if isinstance(written, str) else written if isinstance(written, list) else []
    return list(dict.fromkeys(names))


def check_options(verb: str, document: Document) -> None:
    data, modes = document.data, as_list(document.data.get("stream"))
    if data.get("stream") and verb not in ("run", "input", "resume", "retry"):
        raise document.error(f'"stream" goes with a run or a resume, not with "{verb}".', "stream")
    if "events" in modes and (modes[1:] or data.get("subgraphs")):
        raise document.error('"events" is astream_events, which takes no modes and no "subgraphs".', "stream")
    if data.get("subgraphs") and not data.get("stream"):
        raise document.error('"subgraphs" goes with "stream".', "subgraphs")
    if data.get("checkpoint") and (verb not in ("run", "input", "resume", "edit") or "from" in data):
        raise document.error(
            '"checkpoint" goes with a run, a resume or an edit, and no "from".', "checkpoint"
        )
