"""A reproducer for a keyword that is refused or dropped."""

from verify_claims._programs import code, scripts


def script(setup: str, value: str, keyword: str, judged_by: str) -> str:
    """`value` is where the keyword ends up. One that is `judged_by` its text takes keys from `**kwargs`."""
    parameters = f"inspect.signature({value}).parameters.values()"
    look = f"{code.literal(keyword)} in [p.name for p in {parameters} if p.kind != p.POSITIONAL_ONLY]"
    if judged_by == "text":
        look += (
            f"\nobserved |= {code.literal(repr(keyword))} in inspect.getsource({value}).replace('\"', \"'\")"
        )
    return scripts.question(f"{setup.rstrip()}\nimport inspect", look, True)
