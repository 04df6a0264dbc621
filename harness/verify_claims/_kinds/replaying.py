"""Comparing runs whose model is live or recorded.

Live answers differ, so a difference between two live runs proves nothing. What refutes is a difference that
remains when both targets are given the same answers, and those runs cost nothing.
"""

from dataclasses import dataclass, replace
from functools import cache

from verify_claims._judging import answers, equivalence, stable, wording
from verify_claims._judging.equivalence import Side
from verify_claims._judging.order import Order
from verify_claims._models.access import Replies, Unrecorded
from verify_claims._programs import reproducer
from verify_claims._results import Finding, Observation, Verdict
from verify_claims._running.job import FIRST_SEED, SECOND_SEED
from verify_claims._running.observing import Trial


@dataclass(frozen=True)
class Party:
    name: str
    trial: Trial
    observed: Observation


def judge_live(reference: Party, target: Party, order: Order, repeats: int) -> Verdict:
    """`repeats` is how many runs of a side must agree."""
    verdicts = []
    for owner in (reference, target):
        if (verdict := _given_answers_of(owner, reference, target, order, repeats)) is None:
            continue
        verdicts.append(verdict)
        if verdict.status == "refuted":
            findings = [_of_a_replay(finding, owner.name) for finding in verdict.findings]
            summary = f"given the answers that {owner.name} got: {verdict.summary}"
            return Verdict(status="refuted", summary=summary, observed=target.observed, findings=findings)
    if doubt := next((verdict for verdict in verdicts if verdict.status != "holds"), None):
        return Verdict(status="inconclusive", summary=doubt.summary, observed=target.observed)
    summary = wording.summary(target.observed)
    if len(verdicts) == 2:
        summary += f"; given the same answers, it does the same as {reference.name}"
    elif difference := answers.structural_difference(reference.observed, target.observed):
        summary = f"{difference}. The answers may be why, and the runs do not repeat under replay"
        return Verdict(status="inconclusive", summary=summary, observed=target.observed)
    else:
        summary += (
            f"; it has the same structure as on {reference.name}, but the runs do not repeat under replay"
        )
    return Verdict(status="holds", summary=summary, observed=target.observed)


def judge_recorded(
    recorded: list[Replies], reference: Party, target: Party, order: Order, repeats: int
) -> Verdict | None:
    """Judge the target's own recorded runs as the live run judged them. Return None if they hold.

    A replay gives both sides the reference's answers, and a difference may show only under the target's.
    """
    for replies in recorded:
        if replies == reference.observed.replies:
            continue
        try:
            own = replace(target, observed=target.trial.observe(replies=replies))
        except Unrecorded:  # it is not a run of this workflow, as the target runs it today
            continue
        if (verdict := judge_live(reference, own, order, repeats)).status != "holds":
            return verdict
    return None


def judge_miss(miss: Unrecorded, reference: Party, trial: Trial, replies: Replies | None = None) -> Verdict:
    """The reference got by on the recording, or on `replies`, and the target did not."""

    def missed(by: Trial, seed: int) -> str | None:
        try:
            by.observe(seed, replies=replies)
        except Unrecorded as again:
            return again.prompt
        return None

    # The reference goes last: a prompt that holds the time of day may have changed for it too.
    again = (missed(trial, seed) for seed in (FIRST_SEED, SECOND_SEED))
    if any(prompt != miss.prompt for prompt in again) or missed(reference.trial, FIRST_SEED):
        summary = f"the prompts vary from run to run, and {miss}"
        return Verdict(status="inconclusive", summary=summary, observed=miss.observed)
    answered = miss.observed.model_copy(update={"exchanges": reference.observed.exchanges})
    finding = Finding(
        id="unrecorded prompt",
        message=f"it asks what {reference.name} does not: {miss}",
        expected=f"The same prompts as on {reference.name}",
        observed=str(miss),
        values={"prompt": stable.of_value(miss.prompt)},
        harm="silent",
        script=reproducer.script(trial.program, answered, len(answered.steps) - 1, "unanswered", []),
    )
    return Verdict(
        status="refuted", summary="asks another prompt", observed=miss.observed, findings=[finding]
    )


def _given_answers_of(
    owner: Party, reference: Party, target: Party, order: Order, repeats: int
) -> Verdict | None:
    """None if the owner's run does not repeat, so that its answers can show nothing."""
    replies = owner.observed.replies

    @cache
    def run(trial: Trial, number: int) -> Observation:
        return trial.observe(FIRST_SEED if number < repeats else SECOND_SEED, replies=replies)

    def side(party: Party, runs: int) -> Side:
        return Side(party.name, [run(party.trial, number) for number in range(runs)])

    try:
        if side(owner, repeats).variations(order):
            return None
    except Unrecorded:  # its prompts hold something random
        return None
    try:
        verdict = equivalence.judge(side(reference, repeats), side(target, repeats), order)
    except Unrecorded as miss:
        if owner is reference:
            return judge_miss(miss, reference, target.trial, replies)
        return Verdict(
            status="inconclusive", summary=f"{reference.name} asks what {target.name} did not: {miss}"
        )
    if verdict.status != "refuted":
        return verdict
    runs = repeats + order.confirmations
    try:
        verdict = equivalence.judge(side(reference, runs), side(target, runs), order)
    except Unrecorded as miss:
        return Verdict(status="inconclusive", summary=f"{verdict.summary}, but the prompts vary, and {miss}")
    answered = run(target.trial, 0).model_copy(update={"exchanges": owner.observed.exchanges})
    findings = [
        finding.model_copy(
            update={
                "script": reproducer.reproducer(target.trial.program, answered, finding.differences[0], order)
            }
        )
        for finding in verdict.findings
    ]
    return verdict.model_copy(update={"findings": findings})


def _of_a_replay(finding: Finding, owner: str) -> Finding:
    """The result shows the live run, so the finding cannot point at the entries of another."""
    nowhere = {"reference_entry": None, "target_entry": None}
    return finding.model_copy(
        update={
            "message": f"given the answers that {owner} got, {finding.message}",
            "values": {},  # they follow from the model's answers
            "parting": finding.parting and finding.parting.model_copy(update=nowhere),
        }
    )
