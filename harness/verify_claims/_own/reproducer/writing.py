"""The text of a reproducer: a `Play`, and below it the modules that perform it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from verify_claims._own.comparison import Comparison
from verify_claims._own.environment import Variables
from verify_claims._own.observing import Run
from verify_claims._own.performer import Performer
from verify_claims._own.reproducer import playing
from verify_claims._own.reproducer.displays import Display
from verify_claims._own.reproducer.embedding import Bundle, renamed
from verify_claims._own.reproducer.expecting import Expected
from verify_claims._own.reproducer.playing import Play, Venue
from verify_claims._own.reproducer.replies import replies_in
from verify_claims._own.runs import Runs
from verify_claims._own.turns import Turn
from verify_claims._programs import code
from verify_claims._programs.header import header
from verify_claims._programs.rendering import templates
from verify_claims._running.check import Check
from verify_claims_worker import guard, job
from verify_claims_worker.protocol import OPERATIONS


class Writer:
    """For the findings of one claim on one target."""

    def __init__(self, comparison: Comparison, check: Check) -> None:
        self._comparison, self._check, self._runs = comparison, check, Runs(comparison, check)

    def play(self, steps: Sequence[Turn], expected: Expected, seen: list[Run]) -> Play:
        """The model replies as it did in `seen`, of which the first is on this target."""
        terms, target = self._comparison.terms, self._check.item.target
        names = dict.fromkeys(step.target for step in steps if step.target)
        blanked = terms.variables.blanked
        shown = {name: blanked(terms.variables.values[name]) for name in terms.variables.spelt_out}
        return Play(
            steps=[_without_secrets(step, terms.variables) for step in steps],
            expected=expected,
            venue=self._venue(self._runs.performer(target)),
            others={name: self._venue(self._runs.named(name, target)) for name in names},
            starts=not seen[0].got_nowhere,
            apart=self._comparison.apart,
            keyed=self._comparison.keyed,
            terms=replace(
                terms,
                stubs=blanked(terms.stubs),
                recorded=blanked(terms.recorded),
                variables=Variables(shown),
            ),
            needs=tuple(name for name in terms.variables.values if name not in shown),
            replied=replies_in(seen),
            timeout=max(Play.timeout, self._check.session.options.timeout),
        )

    def script(self, play: Play) -> str | None:
        """None where the embedded modules could not run: they need pydantic, as both frameworks do."""
        target = self._check.item.target
        if not self._runs.performer(target).runner.environment.packages.get("pydantic", "").startswith("2."):
            return None
        display, bundle = Display(), Bundle()
        source = display(play)
        imports: dict[str, list[str]] = defaultdict(list)
        for kind in display.classes:
            bundle.add(kind.__module__, kind.__name__)
            imports[kind.__module__].append(kind.__name__)
        bundle.add(playing.__name__, playing.main.__name__)
        for module in (guard.__name__, job.__name__, OPERATIONS["own"]):
            bundle.add(module)
        for name in (None, *play.others):
            performer = self._runs.named(name, target)
            bundle.add_file(performer.launcher.framework.driver, _driver(performer))
        return (
            templates(Path(__file__).parent)
            .get_template("script.py.j2")
            .render(
                imports=[
                    renamed(f"from {module} import {', '.join(sorted(names))}")
                    for module, names in sorted(imports.items())
                ],
                play=source,
                player=renamed(playing.__name__),
                modules={code.literal(name): _block(text) for name, text in bundle.files().items()},
            )
        )

    def _venue(self, performer: Performer) -> Venue:
        runner, launcher = performer.runner, performer.launcher
        is_own = performer is self._runs.performer(self._check.item.target)
        return Venue(
            app=replace(launcher.app, root=launcher.contents.root, project=None),
            framework=replace(launcher.framework, driver=Path(_driver(performer))),
            env=dict(performer.adapter.manifest.env),
            pins=None if is_own else header(runner.target, runner.environment, runner.facts()).splitlines(),
        )


def _without_secrets(step: Turn, variables: Variables) -> Turn:
    # A sweep's retry is a plain action, which has a value alone.
    parts = (name for name in ("value", "config", "context", "factory_config") if hasattr(step, name))
    return replace(step, **{name: variables.blanked(getattr(step, name)) for name in parts})


def _driver(performer: Performer) -> str:
    return f"own_{performer.adapter.name}.py"


def _block(text: str) -> str:
    return f"r'''\n{text}'''" if "'''" not in text else code.literal(text)
