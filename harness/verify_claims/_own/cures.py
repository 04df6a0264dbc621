"""What cures a breach on a user's graph. A cure that needs no change to the app's code is run."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from verify_claims._durability import verdicts
from verify_claims._durability.catalogue import FILE_STORE, KEYED_SINK
from verify_claims._durability.properties.judgement import SYNC_MODE
from verify_claims._durability.tallies import Tally
from verify_claims._durability.verdicts import Evidence
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._own import effects
from verify_claims._own.comparison import Comparison
from verify_claims._own.effects import Actions
from verify_claims._results import Cure

_KEYED = "a destination that drops a repeated call, keyed by the tool's name and arguments"
_STEADY_KEY = "give the tool a key that an earlier node has saved in the state, for its destination to go by"


@dataclass(frozen=True)
class Cures:
    comparison: Comparison
    actions: Actions
    gather: Callable[[Comparison], Evidence]
    """Runs the claim again, as changed."""
    kept: Collection[str]
    """The properties that a cure must not break."""

    def of(self, breach: Tally) -> Cure | None:
        if breach.cure in (None, FILE_STORE):  # the scratch checkpointer is on disk already
            return None
        try:
            if breach.cure == KEYED_SINK:
                return self._keyed(breach)
            return self._synchronous(breach) if breach.cure == SYNC_MODE else Cure(says=breach.cure)
        except (NoVerdict, Unavailable, Unsupported) as why:
            return Cure(says=_KEYED if breach.cure == KEYED_SINK else SYNC_MODE, counts=str(why))

    def _synchronous(self, breach: Tally) -> Cure | None:
        turns = [replace(turn, durability="sync") for turn in self.comparison.turns]
        if turns == self.comparison.turns:
            return None
        evidence = self.gather(replace(self.comparison, turns=turns))
        return verdicts.cure_and_case(SYNC_MODE, evidence, breach.name, self.kept)[0]

    def _keyed(self, breach: Tally) -> Cure:
        if self.comparison.keyed:
            return Cure(says=_STEADY_KEY)
        if self.actions.identical:
            counts = f"a destination keyed by the arguments {would_drop(self.actions)}"
            return Cure(says=_STEADY_KEY, counts=counts)
        evidence = self.gather(replace(self.comparison, keyed=True))
        cure, _ = verdicts.cure_and_case(_KEYED, evidence, breach.name, self.kept)
        if cure.cured is False and any(map(effects.has_repeat, evidence.everything)):
            counts = f"{cure.counts}. The repeat has other arguments, so {_STEADY_KEY}"
            return cure.model_copy(update={"counts": counts})
        tools = self.comparison.terms.effects
        if cure.cured and any(effects.asks_again_before_repeat(one, tools) for one in evidence.everything):
            doubt = "the model is asked again before the repeat, and a real one may choose other arguments"
            return cure.model_copy(update={"cured": None, "counts": doubt})
        return cure


def would_drop(actions: Actions) -> str:
    return f"would drop a call that the graph means to make twice: {actions.identical[0]}"
