"""What it means for a verdict that a checkpointer or a store was replaced by one in memory."""

from collections.abc import Iterator, Mapping

from verify_claims._apps.app_run import AppRun


def caveats(run: AppRun) -> Iterator[str]:
    for name, event in {event["name"]: event for event in run.events("substituted")}.items():
        said = f"{name} did not run, as {event['why']}. An in-memory substitute took its place."
        yield f"{said} {event['remedy']}".strip()


def untested_changes(runs: Mapping[str, AppRun]) -> Iterator[tuple[str, str, str]]:
    """Yield the name, problem and remedy for each replaced class whose code differs between the sides."""
    sides = [{event["name"]: event for event in run.events("substituted")} for run in runs.values()]
    for name, event in {name: event for side in sides for name, event in side.items()}.items():
        versions = [side[name]["versions"] for side in sides if name in side]
        if len(versions) < len(sides):
            change = "only one side uses it"
        elif changed := sorted(
            {key for one in versions for key in one if len({v.get(key) for v in versions}) > 1}
        ):
            change = f"the sides differ in {', '.join(changed)}"
        else:
            continue
        yield name, f"{name} did not run, as {event['why']}, and {change}", event["remedy"]
