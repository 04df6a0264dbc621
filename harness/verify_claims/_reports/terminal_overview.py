"""Each framework's worst causes, for the terminal."""

from rich.console import Console
from rich.text import Text

from verify_claims._reports.causes import FAIRNESS, SHOWN, Effects, overviews
from verify_claims._reports.escapes import one_line
from verify_claims._reports.grid import version
from verify_claims._reports.terminal import HARM_STYLES
from verify_claims._results import Results


def show(results: Results, console: Console) -> None:
    if not (found := overviews(results)):
        return
    text = Text.assemble(("Where each framework can hurt\n", "bold"), (f"{FAIRNESS}\n", "dim"))
    for overview in found:
        text.append("\n")
        for shared in overview.shared:
            names = ", ".join(effects.target for effects in shared.on)
            text.append("Shared", "bold").append(f" by {one_line(names)}\n", "dim")
            text.append(_line(shared.on[0]))
        for profile in overview.profiles:
            text.append(one_line(f"{profile.target} {version(results, profile.target)}"), "bold")
            text.append(f"  {profile.coverage}\n", "dim")
            for effects in profile.own[:SHOWN]:
                text.append(_line(effects))
            more = len(profile.own[SHOWN:])
            notes = [
                "" if profile.own else profile.without_causes,
                f"and {more} more, in matrix.md" * bool(more),
                profile.lacks and f"rows not built in: {profile.lacks}",
            ]
            text.append("".join(f"  {one_line(note)}\n" for note in notes if note), "dim")
    console.print(text, soft_wrap=True)


def _line(effects: Effects) -> Text:
    harm = (f"  {effects.harm:<6}  ", HARM_STYLES.get(effects.harm, ""))
    return Text.assemble(harm, one_line(effects.cause.title), "\n")
