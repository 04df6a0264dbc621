"""Reading what a step may say beside its verb: a fault, an earlier checkpoint, a condition, a target."""

from dataclasses import replace

from verify_claims._errors import suggest
from verify_claims._files.document import Document
from verify_claims._workflows.disturbances import Fault
from verify_claims._workflows.language import Step
from verify_claims._workflows.scenario import Action


def with_options(action: Action, step: Step, earlier: list[Action], document: Document) -> Action:
    if not earlier and (step.if_ or action.verb == "damage"):
        raise document.error('this cannot be the first step. Begin with "run".')
    requests = [
        index for index, other in enumerate(earlier) if other.is_request and _same_thread(action, other)
    ]
    if action.verb == "retry" and not requests:
        raise document.error('there is nothing to retry on this thread. Begin with "run".')
    if action.verb == "race" and len(action.value) < 2:
        raise document.error("a race needs two answers or more, one for each process.", "race")
    if step.during is not None:
        if action.verb != "race":
            raise document.error('"during" goes with "race".', "during")
        if step.during not in (nodes := action.workflow.nodes):
            raise document.error(f'unknown node "{step.during}".{suggest(step.during, nodes)}', "during")
        action = replace(action, during=step.during)
    if step.from_ is not None:
        if action.verb != "resume" or action.value is None:
            raise document.error('"from" goes with a "resume" that has an answer.', "from")
        if step.from_ - 1 not in requests:
            message = '"from" is the number, from 1, of an earlier step that ran this thread to a pause.'
            raise document.error(message, "from")
        action = replace(action, verb="rewind", earlier=step.from_ - 1)
    return replace(action, fault=_fault(action, step, document), only_if=step.if_, target=step.target)


def _same_thread(one: Action, other: Action) -> bool:
    return (one.workflow, one.thread) == (other.workflow, other.thread)


def _fault(action: Action, step: Step, document: Document) -> Fault | None:
    if (point := step.kill or step.raise_) is None:
        return None
    if step.kill and step.raise_:
        raise document.error('a step has one fault. Keep "kill" or "raise".', "raise")
    ((moment, node),) = point.moments
    fault, nodes = Fault("kill" if step.kill else "raise", moment, node, point.run), action.workflow.nodes
    if action.verb in ("inspect", "edit", "damage", "race"):
        raise document.error(f'"{action.verb}" cannot have a fault. Put it on a run or a resume.', fault.how)
    if node not in nodes:
        raise document.error(f'unknown node "{node}".{suggest(node, nodes)}', fault.how, moment)
    if moment == "after-effect" and not nodes[node].effect:
        raise document.error(f'"{node}" has no effect. Give it one, or use "after".', fault.how, moment)
    return fault
