"""The opening page of a report, and the cells and issues of rows with answers."""

import io

from markdown_it import MarkdownIt
from rich.console import Console

from answer_results import CURED, DOCS, HIDDEN, MARKUP, ODD, REPEATS, ROWS, YES, agents, matrix, silent
from verify_claims._reports import causes, grid, issue_files, issues, terminal_matrix
from verify_claims._reports import matrix as matrix_file
from verify_claims._results import Answer, Idiom, Result

MARKDOWN = MarkdownIt("commonmark").enable("table")


def titles(results):
    (overview,) = causes.overviews(results)
    return {profile.target: [one.cause.title for one in profile.own] for profile in overview.profiles}


def test_each_framework_has_its_harmful_causes_worst_first_and_so_has_the_reference():
    assert titles(matrix()) == {
        "a": ["Writes are lost"],
        "b": ["Errors are hidden", "Writes are lost", MARKUP, "A pause raises"],
        "c": [],
        ODD: [],
    }


def test_a_cause_that_nearly_all_have_is_shown_once():
    (shared,) = causes.overviews(matrix())[0].shared
    assert ([one.target for one in shared.on], shared.spared) == (["a", "b", "c"], [ODD])


def test_a_cause_is_not_shared_if_half_are_spared_or_cannot_be_asked():
    for others in (YES, None):
        found = titles(matrix({"effect": [REPEATS, REPEATS, others, others]}))
        assert found["a"] == found["b"] == ["Effects repeat"]


def test_a_remedy_is_verified_only_where_it_ran_and_cured():
    def verified(*answers):
        rows = {str(index): [YES, answer, YES, YES] for index, answer in enumerate(answers)}
        return causes.harmful(matrix(rows).results)[0].verified

    assert verified(CURED) == "verified"
    assert verified(CURED, silent("no", HIDDEN)) == "verified in 1 of 2 rows"
    assert verified(silent("no", HIDDEN)) == ""
    assert verified(silent("no", HIDDEN, idiom=Idiom(text="no", harm="loud"))).startswith("tried")
    assert verified(silent("no", HIDDEN, idiom=Idiom(text="fails", unlisted=True))).startswith("tried")


def test_a_target_that_gave_no_answer_is_not_called_harmless():
    broken = [Result(pack="p", claim=claim, target="e", group="graphs", status="error") for claim in ROWS]
    profile = causes.overviews(matrix(ROWS, *broken))[0].profiles[-1]
    assert (profile.coverage, profile.without_causes) == (
        "0 rows answered, 8 undecided",
        "It gave no answer.",
    )


def test_a_pack_with_other_targets_has_an_overview_of_its_own():
    found = causes.overviews(matrix(ROWS, *agents()))
    assert [[profile.target for profile in one.profiles] for one in found] == [
        ["a", "b", "c", ODD],
        ["x", "y"],
    ]


def test_rows_differ_by_their_answers_alone():
    (table,) = grid.grids(
        matrix({"same": [REPEATS, REPEATS, None, REPEATS], "other": [YES, YES, YES, CURED]})
    )
    assert [row.differs for row in table.rows] == [False, True]


def test_the_markdown_opens_with_causes_and_its_cells_have_answers():
    text = matrix_file.render(matrix())["matrix.md"]
    opening, _, cells = text.partition("## Every answer")
    assert opening.count("Effects repeat") == 1 and "Edges order" not in opening
    assert f"*Remedy (verified in 1 of 2 rows):* [Call `execute()`.](<{DOCS}>)" in opening
    assert "A pause raises" in opening.partition("<details>")[2]
    assert f"| [yes](<{DOCS}>) | 🟥 [no](<{DOCS}>) (**silent**)<br>with the remedy: yes |" in cells
    assert "| by name | by edge | *[not built in](#not-built-in-c)* |" in cells
    assert "| 🟨 raises (**loud, bug**) |" in cells
    assert "## Not built in: c\n\n- c has no such thing: `pause-after`" in cells
    html = MARKDOWN.render(text)
    assert not any(markup in html for markup in ("<img", "<i>", "javascript:", 'href="b"'))


def test_the_terminal_opens_with_causes():
    console = Console(file=io.StringIO(), width=140, markup=False)
    terminal_matrix.show(matrix(), console)
    opening, _, table = " ".join(console.file.getvalue().split()).partition(" Graphs ")
    assert "b 8 rows answered silent Errors are hidden" in opening and "and 1 more" in opening
    assert "raises yes no !! → yes yes yes" in table and "order by name by edge - -" in table


def test_one_issue_for_each_cause_with_harmless_differences_last():
    results = matrix()
    assert [issue.title(results) for issue in issues.issues(results) if issue.result.target == "b"] == [
        "b: Errors are hidden",
        f"b: {MARKUP}",
        "b: A pause raises",
        "b: Edges order (a harmless difference)",
    ]
    files = issue_files.render(results)
    (hidden,) = (text for name, text in files.items() if name.startswith("issues/b-errors-are-hidden-"))
    assert "**Harm:** A failure passes." in hidden and "(verified in 1 of 2 rows)" in hidden
    assert "| Is it stream-raises? `stream-raises` | no (silent) |  | a: yes |" in hidden
    assert hidden.count("# run ") == 1
    (order,) = (text for text in files.values() if "Edges order" in text)
    assert "no fault" in order and "fixed" not in order
    assert "<img" not in MARKDOWN.render(issues.render(results))


def test_a_harm_that_the_reference_shares_is_in_the_issue_list():
    rows = {"alike": [REPEATS, REPEATS, None, None], "unlike": [YES, REPEATS, None, None]}
    issue, _, appendix = issues.render(matrix(rows)).partition("# Harmful answers that refute no claim")
    assert "`alike` | twice (silent) | a: twice |" in issue
    assert "- a: Effects repeat (silent)." in appendix and "- b: Effects" not in appendix


def test_an_answer_that_the_claim_does_not_list_is_not_called_harmless():
    results = matrix({"row": [YES, Answer(text="completes: x = 0", unlisted=True), None, None]})
    assert "armless" not in issues.render(results)
    assert "completes: x = 0 (**unexpected**)" in matrix_file.render(results)["matrix.md"]
