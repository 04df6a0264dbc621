"""A pytest collector for each claim file, and a pytest item for each check."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pytest

from verify_claims._errors import InputError
from verify_claims._plugin.hooks import RESULTS, get_run
from verify_claims._reports import cases
from verify_claims._reports.escapes import without_log_commands
from verify_claims._results import Result, Results, Stale


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        run = get_run(self.session)
        try:
            names = run.names(self.path)
        except InputError as error:
            raise self.CollectError(without_log_commands(str(error))) from None
        for name in names:
            yield ClaimItem.from_parent(self, name=name)
        for entry in run.unmatched(self.path):
            name = without_log_commands(f"baseline/{cases.name(entry.claim, entry.target)}/{entry.id}")
            yield UnmatchedEntry.from_parent(self, name=name, entry=entry)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return (
            str(excinfo.value) if excinfo.errisinstance(pytest.UsageError) else super().repr_failure(excinfo)
        )


class ItemWithResults(pytest.Item):
    """An item that attaches its results to its test report."""

    def __init__(self, **arguments: Any) -> None:
        # From pytest 9.2, --lf finds an id with brackets only if pytest parsed the id from text.
        super().__init__(**arguments, nodeid=f"{arguments['parent'].nodeid}::{arguments['name']}")
        self.add_marker("claims")
        self.results: Results | None = None
        self.position = 0

    def complete(self, report: pytest.TestReport) -> None:
        if report.when == "setup" and (self.results is not None or report.skipped):
            setattr(report, RESULTS, json.dumps([self.position, (self.results or Results()).model_dump()]))
        if report.skipped and isinstance(report.longrepr, tuple):  # point at the claim, not this module
            path, line, _ = self.reportinfo()
            report.longrepr = (str(path), (line or 0) + 1, report.longrepr[2])

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return (
            str(excinfo.value)
            if excinfo.errisinstance(pytest.fail.Exception)
            else super().repr_failure(excinfo)
        )


class ClaimItem(ItemWithResults):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.key = (self.path.resolve(), self.name)
        claim = get_run(self.session).items[self.key].claim
        self.extra_keyword_matches.update(filter(None, [claim.group]))
        self._line = claim.place.line if claim.place and claim.place.file == self.key[0] else None

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, (self._line or 1) - 1, self.name

    def setup(self) -> None:
        """Run the check during set-up, because only a set-up failure counts as an error in pytest."""
        run = get_run(self.session)
        selected = (item.key for item in self.session.items if isinstance(item, ClaimItem))
        try:
            self.results, self.position = run.check(self.key, selected), run.positions[self.key]
        except InputError as error:
            raise _failure([str(error)]) from None
        if errors := self._verdicts_with("error"):
            raise _failure(map(cases.explanation, errors))

    def runtest(self) -> None:
        assert self.results is not None
        failed, known = self._verdicts_with("failed"), self._verdicts_with("known")
        stale = [cases.describe_stale(entry) for entry in self.results.stale]
        if known and not failed and not stale:
            pytest.xfail(without_log_commands(cases.headline(known[-1])))  # returns under --runxfail
        if failed or known or stale:
            raise _failure([*map(cases.explanation, failed), *stale, *map(cases.explanation, known)])
        if skipped := self._verdicts_with("skipped"):
            pytest.skip(without_log_commands(cases.headline(skipped[-1])))

    def _verdicts_with(self, outcome: cases.CaseOutcome) -> list[Result]:
        """Return the item's verdicts with this outcome. The reference's verdict counts if it has one."""
        assert self.results is not None
        strict = get_run(self.session).reporting.strict
        return [one for one in self.results.verdicts if cases.case_outcome(one, strict=strict) == outcome]


class UnmatchedEntry(ItemWithResults):
    def __init__(self, *, entry: Stale, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._entry = entry
        self.results = Results(stale=[entry])

    def reportinfo(self) -> tuple[Path, int, str]:
        return Path(self._entry.file).absolute(), (self._entry.line or 1) - 1, self.name

    def runtest(self) -> None:
        raise _failure([cases.describe_stale(self._entry)])


def _failure(lines: Iterable[str]) -> BaseException:
    return pytest.fail.Exception(without_log_commands("\n".join(lines)), pytrace=False)
