"""A scenario whose steps each have a process, ready to run on one target."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from verify_claims._durability.history import History
from verify_claims._durability.performing import Stage
from verify_claims._durability.subject import Generated
from verify_claims._errors import NoVerdict, Unavailable
from verify_claims._programs.rendering import Program
from verify_claims._running.job import FIRST_SEED
from verify_claims._running.session import Session
from verify_claims._targets.target import Target
from verify_claims._workflows.disturbances import PREVIOUS
from verify_claims._workflows.language import START
from verify_claims._workflows.scenario import Action, Scenario


class DurableTrial:
    """`others` has the targets that steps name. Raises Unsupported if a framework cannot take its steps."""

    def __init__(
        self, session: Session, scenario: Scenario, target: Target, others: Mapping[str, Target] | None = None
    ) -> None:
        self.session = session
        self.scenario = scenario
        self.target = target
        if scenario.asks_model:
            session.models.refuse_live(target.name)
        self._targets: dict[str | None, Target] = {None: target}
        for name in dict.fromkeys(action.target for action in scenario.actions if action.target):
            self._targets[name] = self._other(name, others or {})
        shares: dict[Target, list[Action]] = {}
        for action in scenario.actions:
            shares.setdefault(self._targets[action.target], []).append(action)
        self.subjects = {one: Generated(session, scenario, one, actions) for one, actions in shares.items()}
        self.stage = Stage(self.subject_of, session.scratch, scenario.setup.keyed)

    def subject_of(self, action: Action) -> Generated:
        return self.subjects[self._targets[action.target]]

    def perform(self, seed: int = FIRST_SEED) -> History:
        return self.stage.perform(self.scenario.actions, seed)

    @property
    def own(self) -> Generated:
        return self.subjects.get(self.target) or next(iter(self.subjects.values()))

    @property
    def program(self) -> Program:
        return self.own.trial.program

    @property
    def imitated(self) -> list[str]:
        return self.own.trial.imitated

    @property
    def caveats(self) -> list[str]:
        caveats = [caveat for subject in self.subjects.values() for caveat in subject.trial.caveats]
        retries = self.scenario.setup.sweep or any(action.verb == "retry" for action in self.scenario.actions)
        if retries and not self.own.recovers:
            caveats.append("It cannot go on from a crash, so a retry sends the interrupted request again.")
        return list(dict.fromkeys(caveats))

    @cached_property
    def repeatable(self) -> set[str]:
        """The nodes that may finish more than once in an undisturbed run."""
        found: set[str] = set()
        for workflow in self.scenario.workflows:
            for level in workflow.levels:
                links, nodes = level.links, level.graph.nodes
                again = [node.map_.to for node in nodes.values() if node.map_]
                again += [name for names in links.components if len(names) > 1 for name in names]
                again += [name for name in nodes if name in links.after(name)]
                forked = links.reachable(links.forks)
                arrivals = Counter(to for name in (START, *nodes) for to in set(links.after(name)))
                again += [name for name in forked if arrivals[name] > 1]
                found |= {level.path_of(name) for name in {*again, *links.reachable(again)}}
        names = [name for workflow in self.scenario.workflows for name in workflow.nodes]
        return {name for name in names if any(f"{name}/".startswith(f"{path}/") for path in found)}

    def _other(self, name: str, others: Mapping[str, Target]) -> Target:
        other, runner = others.get(name), self.session.runner
        if name == PREVIOUS and (other is None or runner(other).adapter is not runner(self.target).adapter):
            raise Unavailable("it needs the release to upgrade from. Give that as an earlier --target.")
        if other is None:
            raise Unavailable(f'a step runs on the target "{name}". Give --target {name}=SPEC.')
        if other.runtime != self.target.runtime:
            raise NoVerdict(f'a step runs on "{name}", and steps cannot pass between Python and Node')
        return other
