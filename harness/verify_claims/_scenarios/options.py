"""Parse the options that may stand beside a step's verb, in a workflow's syntax and in an app's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal, TypeVar

from pydantic import Field

from verify_claims._errors import suggest
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text
from verify_claims._scenarios.faults import Fault, Point
from verify_claims._scenarios.step import Step

S = TypeVar("S", bound=Step)
Nodes = Mapping[str, bool] | None
"""Whether each node has a side effect. None for an app, whose nodes are known only once it runs."""


class WrittenOptions(FileModel):
    kill: Point | None = None
    raise_: Point | None = None
    from_: int | None = Field(None, ge=1)
    if_: Literal["paused", "failed", "killed", "completed"] | None = None
    target: Text | None = None
    during: Text | None = None


def parse_options(
    step: S, written: WrittenOptions, earlier: Sequence[Step], document: Document, nodes: Nodes = None
) -> S:
    """Return the step with its options, after checking them against the `earlier` steps."""
    if not earlier and (written.if_ or step.verb == "damage"):
        raise document.error('this cannot be the first step. Begin with "run".')
    requests = [
        n for n, other in enumerate(earlier) if other.is_request and other.thread_key == step.thread_key
    ]
    if step.verb == "retry" and not requests:
        raise document.error('there is nothing to retry on this thread. Begin with "run".')
    if step.verb == "race" and len(step.value) < 2:
        raise document.error("a race needs two answers or more, one for each process.", "race")
    if written.during is not None:
        if step.verb != "race":
            raise document.error('"during" goes with "race".', "during")
        _check_node(written.during, nodes, document, "during")
    if written.from_ is not None:
        if not step.has_answer:
            raise document.error('"from" goes with a "resume" that has an answer.', "from")
        if written.from_ - 1 not in requests:
            message = f"{written.from_} is not an earlier step that ran this thread. The first is 1."
            raise document.error(message, "from")
        step = replace(step, verb="rewind", earlier=written.from_ - 1)
    fault = _parse_fault(step, written, document, nodes)
    return replace(step, fault=fault, only_if=written.if_, target=written.target, during=written.during)


def _parse_fault(step: Step, written: WrittenOptions, document: Document, nodes: Nodes) -> Fault | None:
    if (point := written.kill or written.raise_) is None:
        return None
    if written.kill and written.raise_:
        raise document.error('a step has one fault. Keep "kill" or "raise".', "raise")
    ((moment, node),) = point.moments
    fault = Fault("kill" if written.kill else "raise", moment, node, point.run)
    if step.verb in ("inspect", "edit", "damage", "race"):
        raise document.error(f'"{step.verb}" cannot have a fault. Put it on a run or a resume.', fault.how)
    _check_node(node, nodes, document, fault.how, moment)
    if nodes is not None and moment == "after-effect" and not nodes[node]:
        raise document.error(f'"{node}" has no effect. Give it one, or use "after".', fault.how, moment)
    return fault


def _check_node(node: str, nodes: Nodes, document: Document, *keys: str) -> None:
    if nodes is not None and node not in nodes:
        raise document.error(f'unknown node "{node}".{suggest(node, nodes)}', *keys)
