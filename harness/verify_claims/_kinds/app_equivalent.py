"""`equivalent` for an app."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from verify_claims._apps.claim_schema import WrittenGraph
from verify_claims._apps.comparison import Comparison, read_comparison
from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._durability.lineup import named_targets
from verify_claims._files.document import Document
from verify_claims._files.schema import validate_as
from verify_claims._results import Verdict
from verify_claims._targets.target import Target
from verify_claims_worker.protocol import OPERATIONS


def read_equivalent(document: Document) -> Question:
    written = validate_as(WrittenGraph, document, '"equivalent"')
    return AppEquivalent(read_comparison(written, document.path.parent, document))


@dataclass(eq=False)
class AppEquivalent(Question):
    comparison: Comparison
    compares = True

    @property
    def graphs(self) -> list[str]:
        return list(dict.fromkeys(given.reference for given in self.comparison.locations.values()))

    def answer(self, check: Check) -> Verdict:
        from verify_claims._kinds.app_equivalent_check import AppEquivalentCheck

        return AppEquivalentCheck(self.comparison, check).verdict()

    def adapted(self, target: Target) -> Target:
        return replace(target, project=self.comparison.app(target).project)

    def other_targets(self, target: Target, lineup: Mapping[str, Target]) -> dict[str, Target | None]:
        return named_targets(self.comparison.steps, target, lineup)

    def wording(self) -> str:
        return (
            f"{' and '.join(self.graphs)} {'does' if len(self.graphs) == 1 else 'do'} the same on each target"
        )

    def reads(self) -> list[Path]:
        return [path for app in self.comparison.apps.values() for path in (app.root, *app.paths)]

    def modules(self) -> list[str]:
        return [OPERATIONS["own"]]

    def features(self) -> list[str]:
        used = [feature for step in self.comparison.steps for feature in step.features]
        return ["own-graph", *used, *["file-store"] * self.comparison.process_per_step]
