"""The data model of results.json. `Results` is the whole file, and the only input of a renderer."""

from verify_claims._results.answer import Answer, Cause, Idiom
from verify_claims._results.coverage import Coverage, Part, Route, Search, Source, Story
from verify_claims._results.finding import Difference, DistinctDifference, Divergence, Finding, Harm
from verify_claims._results.measurement import Measurement, Quantity, Reading
from verify_claims._results.observation import (
    Call,
    Entry,
    Event,
    Exchange,
    Failure,
    Frame,
    ModelUse,
    NodeError,
    Observation,
    Outcome,
    Receipt,
    Seen,
    Step,
)
from verify_claims._results.record import Record
from verify_claims._results.result import Result, Stale, Status, Verdict
from verify_claims._results.run import Bisection, Results, Scope, Shard, TargetFacts
from verify_claims._results.safety import KillPoint, Mitigation, PropertyResult, Safety
