"""Report options, and how the command line, the pytest plugin and the API apply the baseline."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from verify_claims._errors import InputError, shown
from verify_claims._results import Result, Results

if TYPE_CHECKING:
    from verify_claims._baseline.parser import Baseline
    from verify_claims._checks.session import Session

DEFAULT_BASELINE = "claims-baseline.yaml"


@dataclass(frozen=True)
class Reporting:
    out: Path = Path("reports/latest")
    exit_zero: bool = False
    strict: bool = False
    baseline: Path | None = None
    update_baseline: bool = False
    no_baseline: bool = False
    github: bool | None = None
    """None means on under GitHub Actions, and off elsewhere."""

    def load_baseline(self) -> "Baseline | None":
        """Return the baseline, if there is one. Call this before a run, so that a bad file fails early."""
        if self.no_baseline and self.update_baseline:
            raise InputError("--no-baseline and --update-baseline cannot be used together. Remove one.")
        path = self.baseline or Path(DEFAULT_BASELINE)
        if self.no_baseline or not (self.baseline or self.update_baseline or path.is_file()):
            return None
        from verify_claims._baseline.parser import read_baseline

        return read_baseline(path, may_be_new=self.update_baseline)

    def run(self, session: "Session", on_result: Callable[[Result], None] = lambda _: None) -> Results:
        """Check the session's plan. For a baseline update, repeat each refuted check to learn what varies."""
        results = session.run(on_result)
        if not (self.update_baseline and results.complete):
            return results
        from verify_claims._baseline.values import with_repeatable_values

        try:
            rows = [
                with_repeatable_values(result, partial(session.check, item))
                for item, result in zip(session.plan.items, results.results, strict=True)
            ]
        except KeyboardInterrupt:
            return results.model_copy(update={"complete": False})
        return results.model_copy(update={"results": rows})

    def apply_baseline(self, results: Results, say: Callable[[str], None] = lambda _: None) -> Results:
        """Return the results with known findings marked. Update the baseline first if that was requested."""
        results, baseline = results.model_copy(update={"strict": self.strict}), self.load_baseline()
        if baseline is None:
            return results
        from verify_claims._baseline import matcher, parser, updater

        if self.update_baseline and not results.complete:
            say(f"{shown(baseline.path)} is left as it was, since the run was stopped.")
        elif self.update_baseline:
            change = updater.update(baseline, results)
            baseline = parser.read_baseline(baseline.path)
            changed = f"{change.changed} changed, " * bool(change.changed)
            counts = f"{change.added} added, {changed}{change.removed} removed, {len(baseline.entries)} known"
            say(f"{shown(baseline.path)}: {counts}.")
        return matcher.apply(baseline, results)

    def publish(self, results: Results, write: Callable[[str], None]) -> None:
        """Write GitHub annotations and the step summary, if they are enabled."""
        if self.github or (self.github is None and os.environ.get("GITHUB_ACTIONS") == "true"):
            from verify_claims._reports import github

            github.publish(results, write)

    def exit_status(self, results: Results) -> int:
        return results.exit_status(exit_zero=self.exit_zero, strict=self.strict)
