"""The results of a small matrix whose rows have answers."""

from verify_claims._results import Answer, Cause, Finding, Idiom, Result, Results, TargetFacts

MARKUP = '</script><img src=x onerror="window.ran=1"> | [a](b)'
ODD = "d, <i>/#"
TARGETS = ["a", "b", "c", ODD]
DOCS = "https://example.org/docs_(1)"

TWICE = Cause(title="Effects repeat", harm="A bill is paid twice.", remedy="Use a key.")
HIDDEN = Cause(title="Errors are hidden", harm="A failure passes.", remedy="Call `execute()`.", link=DOCS)
LOST = Cause(title="Writes are lost", harm="One write is gone.")
EVIL = Cause(title=MARKUP, harm=MARKUP, remedy=MARKUP, link="javascript:window.ran=1")


def silent(text, cause, **more):
    return Answer(text=text, harm="silent", cause=cause, **more)


YES, REPEATS = Answer(text="yes"), silent("twice", TWICE)
CURED = silent("no", HIDDEN, idiom=Idiom(text="yes", program="graph.execute()"))
ROWS = {
    "pause-after": [YES, Answer(text="raises", harm="loud", cause=Cause(title="A pause raises")), None, YES],
    "order": [Answer(text="by name"), Answer(text="by edge", cause=Cause(title="Edges order")), None, None],
    "effect": [REPEATS, REPEATS, REPEATS, Answer(text="once")],
    "writes": [silent("one wins", LOST), silent("one wins", LOST), None, Answer(text="raises")],
    "raises": [YES, CURED, YES, YES],
    "stream-raises": [YES, silent("no", HIDDEN), YES, None],
    "odd": [YES, silent(MARKUP, EVIL), YES, YES],
    "agree": [YES, YES, None, YES],
}
"""Each row's answers, in the order of TARGETS. None is not built in."""


def cell(claim, target, answer, reference):
    known = {"pack": "p", "claim": claim, "target": target, "says": f"Is it {claim}?", "group": "graphs"}
    if answer is None:
        return Result(**known, status="unsupported", summary=f"{target} has no such thing")
    title = answer.cause and answer.cause.title
    finding = Finding(
        id=claim, message=answer.text, harm=answer.harm, title=title, cause=title, script=f"# run {claim}"
    )
    differs = answer.text != reference.text
    return Result(
        **known,
        status="refuted" if differs else "holds",
        summary=answer.text,
        answer=answer,
        reference="a",
        findings=[finding] * differs,
        program="graph.invoke()",
        docs={"raises": DOCS, "odd": EVIL.link}.get(claim),
        promise="It can pause." if claim == "pause-after" else None,
    )


def matrix(rows=ROWS, *more):
    cells = [
        cell(claim, target, answer, answers[0])
        for claim, answers in rows.items()
        for target, answer in zip(TARGETS, answers, strict=True)
    ]
    cells += more
    return Results(
        results=cells, targets={one.target: TargetFacts() for one in cells}, titles={"p": "Graphs"}
    )


def agents():
    """Return the results of another pack, which has targets of its own."""
    answers = {"x": YES, "y": silent("no", LOST)}
    return [
        Result(pack="loops", claim="tool", target=name, status="holds", answer=answer)
        for name, answer in answers.items()
    ]
