"""`equivalent`, asked of a graph that a user wrote."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from verify_claims._files.document import Document
from verify_claims._files.schema import validate_as
from verify_claims._kinds.graphs import WrittenGraph
from verify_claims._kinds.question import Question
from verify_claims._own.comparison import Comparison, read_comparison
from verify_claims._results import Verdict
from verify_claims._targets.target import Target
from verify_claims_worker.protocol import OPERATIONS

if TYPE_CHECKING:
    from verify_claims._running.check import Check


def read_equivalent(document: Document) -> Question:
    written = validate_as(WrittenGraph, document, '"equivalent"')
    return OwnGraph(read_comparison(written, document.path.parent, document))


@dataclass(eq=False)
class OwnGraph(Question):
    comparison: Comparison
    compares = True

    def answer(self, check: "Check") -> Verdict:
        from verify_claims._own.trial import OwnTrial

        return OwnTrial(self.comparison, check).verdict()

    def adapted(self, target: Target) -> Target:
        return replace(target, project=self.comparison.app(target).project)

    def wording(self) -> str:
        graphs = dict.fromkeys(app.reference for app in self.comparison.apps.values())
        return f"{' and '.join(graphs)} {'does' if len(graphs) == 1 else 'do'} the same on each target"

    def modules(self) -> list[str]:
        return [OPERATIONS["own"]]

    def features(self) -> list[str]:
        return ["own-graph", *(feature for turn in self.comparison.turns for feature in turn.features)]
