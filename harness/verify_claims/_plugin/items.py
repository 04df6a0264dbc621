"""Claim files as pytest's collectors, and checks as its items."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from verify_claims._errors import InputError
from verify_claims._plugin.hooks import RESULTS, run_of
from verify_claims._reports import cases
from verify_claims._results import Results, Stale


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        run = run_of(self.session)
        try:
            names = run.names(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for name in names:
            yield ClaimItem.from_parent(self, name=name)
        for entry in run.unmatched(self.path):
            name = f"baseline/{cases.name(entry.claim, entry.target)}/{entry.id}"
            yield UnmatchedEntry.from_parent(self, name=name, entry=entry)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return (
            str(excinfo.value) if excinfo.errisinstance(pytest.UsageError) else super().repr_failure(excinfo)
        )


class Checked(pytest.Item):
    """An item whose results travel in its report."""

    def __init__(self, **arguments: Any) -> None:
        # From 9.2, --lf finds an id with brackets only if pytest has parsed it from text.
        super().__init__(**arguments, nodeid=f"{arguments['parent'].nodeid}::{arguments['name']}")
        self.add_marker("claims")
        self.results: Results | None = None
        self.position = 0

    def complete(self, report: pytest.TestReport) -> None:
        if report.when == "setup" and self.results is not None:
            setattr(report, RESULTS, json.dumps([self.position, self.results.model_dump()]))
        if report.skipped and isinstance(report.longrepr, tuple):  # it would name a line of this module
            path, line, _ = self.reportinfo()
            report.longrepr = (str(path), (line or 0) + 1, report.longrepr[2])

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return (
            str(excinfo.value)
            if excinfo.errisinstance(pytest.fail.Exception)
            else super().repr_failure(excinfo)
        )


class ClaimItem(Checked):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.key = (self.path.resolve(), self.name)
        claim = run_of(self.session).items[self.key].claim
        self.extra_keyword_matches.update(filter(None, [claim.group]))
        self._line = claim.place.line if claim.place and claim.place.file == self.key[0] else None

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, (self._line or 1) - 1, self.name

    def setup(self) -> None:
        """The check is made here, since pytest calls an error only what fails in set-up."""
        run = run_of(self.session)
        selected = (item.key for item in self.session.items if isinstance(item, ClaimItem))
        try:
            self.results, self.position = run.check(self.key, selected), run.positions[self.key]
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        (result,) = self.results.results
        if cases.standing(result, strict=run.reporting.strict) == "error":
            pytest.fail(cases.explanation(result), pytrace=False)

    def runtest(self) -> None:
        assert self.results is not None
        (result,) = self.results.results
        standing = cases.standing(result)
        stale = [cases.of_stale(entry) for entry in self.results.stale]
        if standing == "known" and not stale:
            pytest.xfail(cases.headline(result))  # it returns under --runxfail
        if standing in ("failed", "known") or stale:
            own = [cases.explanation(result)] if result.errors else []
            pytest.fail("\n".join([*own, *stale] if standing == "failed" else [*stale, *own]), pytrace=False)
        if standing == "skipped":
            pytest.skip(cases.headline(result))


class UnmatchedEntry(Checked):
    def __init__(self, *, entry: Stale, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._entry = entry
        self.results = Results(stale=[entry])

    def reportinfo(self) -> tuple[Path, int, str]:
        return Path(self._entry.file).absolute(), (self._entry.line or 1) - 1, self.name

    def runtest(self) -> None:
        pytest.fail(cases.of_stale(self._entry), pytrace=False)
