"""The results of `explore`, for the terminal."""

from rich.console import Console
from rich.text import Text

from verify_claims._reports.cases import is_known, nothing_checked
from verify_claims._reports.escapes import one_line
from verify_claims._reports.terminal import STYLES
from verify_claims._results import Results


def show(results: Results, sentences: list[str], console: Console) -> None:
    for result in results.verdicts:
        if result.status == "holds":
            continue
        known = is_known(result)
        heading = f"{result.status} on {result.target}{', and in the baseline' if known else ''}: "
        console.print(Text.assemble((one_line(heading) + " ", STYLES[result.status]), one_line(result.claim)))
        replay = result.file and f"To replay it: verify-claims check {result.file}"
        for line in (result.says, result.errors[0].message if result.errors else result.summary, replay):
            if line:
                console.print(f"  {one_line(line)}", soft_wrap=True)
        console.print()
    for sentence in filter(None, [*sentences, *results.sandbox_notes, nothing_checked(results)]):
        console.print(one_line(sentence), soft_wrap=True)
    if not results.complete:
        console.print("The run was stopped. The findings so far are saved.")
