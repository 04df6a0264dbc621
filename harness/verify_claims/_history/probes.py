"""Check one claim against successive releases of a package."""

import datetime
import functools
from collections.abc import Callable
from dataclasses import dataclass, replace

from packaging.requirements import Requirement

from verify_claims._checks.plan import Item, Plan
from verify_claims._checks.session import Session
from verify_claims._errors import InputError
from verify_claims._files.requirements import as_requirement, with_extras
from verify_claims._history import releases
from verify_claims._history.releases import Release
from verify_claims._installer.builder import Builder
from verify_claims._options import Options
from verify_claims._results import Results
from verify_claims._targets.target import Install, Target
from verify_claims._targets.target_options import split_name


@dataclass(frozen=True)
class Subject:
    """The check to bisect, and the target in which the package's version varies."""

    item: Item
    varied: Target


def subject(plan: Plan, keyword: str | None, package: str) -> Subject:
    items = _of_one_claim(plan, keyword)
    targets = Plan(items, {}).targets
    holders = [target for target in targets if any(item.distribution == package for item in target.install)]
    if not holders and len(targets) > 1:
        names = ", ".join(target.name for target in targets)
        raise InputError(
            f'--package: none of the targets ({names}) installs "{package}". Add it to a target.'
        )
    varied = (holders or targets)[-1]
    if varied.interpreter or varied.missing or varied.runtime != "python":
        raise InputError(
            f'bisect cannot install releases into the target "{varied.name}". Use --target {package}.'
        )
    # A reference always agrees with itself, so only another target's verdict can change.
    compared = [item for item in items if item.claim.question.compares and item.target != item.peers[0]]
    candidates = compared or items
    return Subject(next((item for item in candidates if item.target == varied), candidates[0]), varied)


def _of_one_claim(plan: Plan, keyword: str | None) -> list[Item]:
    exact = [item for item in plan.items if keyword in (item.claim.id, f"{item.claim.pack}/{item.claim.id}")]
    items = exact or plan.items
    names = list(dict.fromkeys(f"{item.claim.pack}/{item.claim.id}" for item in items))
    if len(names) != 1:
        known = names or [id_ for ids in (plan.scope.claims.values() if plan.scope else []) for id_ in ids]
        listed = ", ".join(known[:30])
        raise InputError(f"-k selects {len(names)} claims, and bisect follows one. Choose from: {listed}.")
    if not items[0].claim.question.uses_target:
        raise InputError(f"{names[0]} does not run on a target, so no release can change its verdict.")
    return items


@dataclass(frozen=True)
class Prober:
    subject: Subject
    package: str
    titles: dict[str, str]
    options: Options
    builder: Builder
    progress: Callable[[str], None]

    def probe(self, release: Release) -> Results:
        item, old = self.subject.item, self.subject.varied
        new = self._target_at(release)
        # Each release gets its own result, so the judged target needs a distinct name.
        judged = new if item.target == old else replace(item.target, name=f"{item.target.name}+{new.name}")
        swapped = {item.target: judged, old: new}
        peers = tuple(swapped.get(peer, peer) for peer in item.peers)
        others = {name: swapped.get(other, other) for name, other in item.others.items()}
        plan = Plan([replace(item, target=judged, peers=peers, others=others)], self.titles)
        names = {target.name: target.name for target in plan.targets}
        names |= {before.name: after.name for before, after in swapped.items()}
        models = [
            f"{names[name]}={model}" if name else model
            for name, model in map(split_name, self.options.models)
            if name is None or name in names
        ]
        with Session(plan, replace(self.options, models=tuple(models)), self.progress) as session:
            return session.run()

    def dependency_changes(self, before: Results, after: Results) -> list[str]:
        """Return a description of each other package whose version differs between two probes."""
        old, new = (self._packages(results) for results in (before, after))
        return [
            f"{name} {old.get(name, 'absent')} → {new.get(name, 'absent')}"
            for name in sorted({*old, *new} - {self.package})
            if old.get(name) != new.get(name)
        ]

    def _packages(self, results: Results) -> dict[str, str]:
        prefix = f"{self.subject.varied.name}@"
        varied = (facts for name, facts in results.targets.items() if name.startswith(prefix))
        return next(varied).packages

    def _target_at(self, release: Release) -> Target:
        """Return the target at this release. The release's date replaces the file's `pins` and `as-of`."""
        target = self.subject.varied
        own = [_requirement(item) for item in target.install if item.distribution == self.package]
        extras = [extra for found in own if found for extra in found.extras]
        pinned = Install(f"{with_extras(self.package, extras)}=={release.version}", self.package)
        others = [item for item in target.install if item.distribution != self.package]
        date = release.date and max([release.date, *self._dates_of_others])
        return replace(
            target, name=f"{target.name}@{release.version}", install=(pinned, *others), pins=(), as_of=date
        )

    @functools.cached_property
    def _dates_of_others(self) -> list[datetime.date]:
        """Return the first release date of the target's other packages, which cannot be installed earlier."""
        others = [item for item in self.subject.varied.install if item.distribution != self.package]
        written = [_requirement(item) for item in others if item.path is None]
        wanted = [found for found in written if found and not found.url]
        firsts = [releases.lowest(self.builder, f"{found.name}{found.specifier}") for found in wanted]
        return [first.date for first in firsts if first and first.date]


def _requirement(item: Install) -> Requirement | None:
    """Return the requirement. A project folder becomes its package name, with the same extras."""
    _, bracket, extras = item.text.partition("[")
    return as_requirement(f"{item.distribution}{bracket}{extras}" if item.path else item.text)
