"""The public functions. `verify_claims` imports this module when one of them is first used."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verify_claims._checks.claim import Pack
from verify_claims._checks.session import Session
from verify_claims._claims.comparison_pack import comparison
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._cli.defaults import read_defaults
from verify_claims._cli.options import parse, to_arguments
from verify_claims._options import Options
from verify_claims._reporting import Reporting
from verify_claims._reports import cases, folder
from verify_claims._reports.escapes import without_log_commands
from verify_claims._results import Results

Reference = str | os.PathLike[str]


def check(*packs: Reference, targets: Sequence[Reference] = (), **options: object) -> Results:
    """Check claim files, folders of them or bundled packs, as `verify-claims check` does.

    `options` are the command's options, such as `as_of="2026-12-20"`. Reports are written only with `out`.
    """
    return _Call(parse([], Path.cwd()), targets, options).check(packs)


def compare(workflow: Reference, *, targets: Sequence[Reference] = (), **options: object) -> Results:
    """Run a workflow on each target, as `verify-claims compare` does. The first target is the reference."""
    return _Call(parse([], Path.cwd()), targets, options).compare(workflow)


def assert_passes(results: Results, *, strict: bool = False) -> None:
    """Raise AssertionError, listing each finding with its line, unless the command would exit with 0."""
    __tracebackhide__ = True
    if failures := cases.failures(results, strict=strict):
        raise AssertionError(without_log_commands("\n".join(failures)))


class Claims:
    """The `claims` fixture. Its methods use pytest's `--claims-…` options, and fail the test on a finding."""

    def __init__(self, settings: tuple[Options, Reporting]) -> None:
        self._settings = settings

    def check(self, *packs: Reference, targets: Sequence[Reference] = (), **options: object) -> Results:
        __tracebackhide__ = True
        assert_passes(results := _Call(self._settings, targets, options).check(packs))
        return results

    def compare(
        self, workflow: Reference, *, targets: Sequence[Reference] = (), **options: object
    ) -> Results:
        __tracebackhide__ = True
        assert_passes(results := _Call(self._settings, targets, options).compare(workflow))
        return results


class _Call:
    def __init__(
        self, settings: tuple[Options, Reporting], targets: Sequence[Reference], options: dict[str, object]
    ) -> None:
        # Use the command's parser, so that a new option needs no change here.
        arguments, names = to_arguments([("target", targets or None), *options.items()])
        given = parse(arguments, Path.cwd())
        self.options: Options = _override(settings[0], given[0], names, options)
        self.reporting: Reporting = _override(settings[1], given[1], names, options)
        self._writes = "out" in names

    def check(self, packs: Sequence[Reference]) -> Results:
        references = [os.fspath(pack) for pack in packs] or read_defaults(Path.cwd()).paths() or ["claims"]
        return self._run(read_packs(references, Path.cwd()))

    def compare(self, workflow: Reference) -> Results:
        return self._run([comparison(os.fspath(workflow), self.options)])

    def _run(self, packs: list[Pack]) -> Results:
        self.reporting.load_baseline()
        plan = make_plan(packs, self.options)
        if self._writes:
            folder.prepare(self.reporting.out, *folder.extra_files(plan, self.options))
        with Session(plan, self.options) as session:
            results = self.reporting.run(session)
        results = self.reporting.apply_baseline(results)
        if self._writes:
            folder.write(results, self.reporting.out)
        if not results.complete:  # the session caught Ctrl-C to keep the finished results; pass it on
            raise KeyboardInterrupt
        return results


def _override(base: Any, given: Any, names: set[str], options: dict[str, object]) -> Any:
    """Return `base` with the caller's fields replaced. `False` turns a flag off, unlike any argument."""
    keys = names & {field.name for field in dataclasses.fields(base)}
    return dataclasses.replace(base, **{n: options.get(n) is not False and getattr(given, n) for n in keys})
