"""The plan and the `Session` behind the claim items of one pytest process."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest

from verify_claims._baseline import matcher
from verify_claims._checks.plan import Item, Plan
from verify_claims._checks.session import Session
from verify_claims._claims.parser import is_claim_file, read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._cli.options import parse
from verify_claims._errors import InputError
from verify_claims._options import Options
from verify_claims._plugin import hooks
from verify_claims._reporting import DEFAULT_BASELINE, Reporting
from verify_claims._reports import cases, ownership
from verify_claims._reports.escapes import without_log_commands
from verify_claims._results import Result, Results, Stale

Key = tuple[Path, str]
"""A collected file, and the name of one of its items."""


def settings(config: pytest.Config) -> tuple[Options, Reporting]:
    """Return the parsed options. Default paths are relative to pytest's root, not the working directory."""
    try:
        options, reporting = parse(hooks.arguments(config), config.rootpath)
    except InputError as error:
        raise pytest.UsageError(without_log_commands(f"verify-claims: {error}")) from None
    if reporting.update_baseline or reporting.exit_zero or options.refresh:
        raise pytest.UsageError(
            "verify-claims: --update-baseline, --exit-zero and --refresh do not apply under pytest. "
            "Give them to verify-claims check."
        )
    baseline = config.rootpath / DEFAULT_BASELINE
    if reporting.baseline is None and baseline.is_file():
        reporting = replace(reporting, baseline=baseline)
    out = config.rootpath if reporting.out == Reporting.out else config.invocation_params.dir
    return options, replace(reporting, out=out / reporting.out)


class Run:
    """One plan for all collected files, as in the command, because `include` and `--target` span files."""

    def __init__(self, session: pytest.Session) -> None:
        self.options, self.reporting = settings(session.config)
        self._broken: dict[Path, InputError] = {}
        self._files = list(dict.fromkeys(path.resolve() for path in _candidates(session)))
        self._session: Session | None = None
        self._checked_references: dict[Item, Result] = {}
        self._make_plan()

    def names(self, path: Path) -> list[str]:
        """Return the names of a file's items. Raise InputError if the file is invalid."""
        if (path := path.resolve()) not in self._files:
            self._files.append(path)
            self._make_plan()
        if path in self._broken:
            raise self._broken[path]
        return [name for file, name in self.items if file == path]

    def unmatched(self, path: Path) -> list[Stale]:
        """Return the baseline entries that match no claim. Each goes with its pack's file, or the first."""
        if not self.items or self._baseline is None or self._plan.scope is None:
            return []
        checks = [(item.claim.pack, item.claim.id, item.target.name) for item in self._plan.items]
        files = {item.claim.pack: file for (file, _), item in self.items.items()}
        entries = matcher.unmatched(self._baseline, self._plan.scope, checks).values()
        return [e for e in entries if files.get(e.pack, next(iter(files.values()))) == path.resolve()]

    def check(self, key: Key, selected: Iterator[Key]) -> Results:
        """Return one item's results. The first call reads `selected` to learn what the workers will need."""
        first = self._session is None
        if self._session is None:
            items = dict.fromkeys(item for one in selected for item in self._with_reference(self.items[one]))
            plan = replace(self._plan, items=list(items), shard=None)
            self._session = Session(replace(plan, whole=plan.whole or self._plan.items), self.options)
        *references, item = self._with_reference(self.items[key])
        for reference in references:
            if reference not in self._checked_references:
                self._checked_references[reference] = self._session.check(reference)
        rows = [*(self._checked_references[reference] for reference in references), self._session.check(item)]
        results = self._session.results(rows)
        # Drop the scope, so that the baseline ignores the claims that this item does not check.
        scope, results = results.scope, results.model_copy(update={"scope": None})
        if self._baseline:
            results = matcher.apply(self._baseline, results)
        return results.model_copy(update={"scope": scope if first else None})

    def close(self) -> None:
        if self._session:
            self._session.close()

    def _with_reference(self, item: Item) -> list[Item]:
        reference = self._references.get(item.claim, item)
        return list(dict.fromkeys([reference, item]))

    def _make_plan(self) -> None:
        files = [path for path in self._files if self._is_valid(path, read=False)]
        try:
            packs = read_packs(map(str, files), Path.cwd())
        except InputError:  # let each invalid file report its own error
            packs = read_packs([str(path) for path in files if self._is_valid(path, read=True)], Path.cwd())
        try:
            self._plan = make_plan(packs, self.options) if packs else Plan([], {})
            if packs and not (self._plan.whole or self._plan.items):  # or pytest would pass without them
                raise InputError("no claim is left to check. See --claims-target, and -k in --claims-args.")
            self._baseline = self.reporting.load_baseline()
            ownership.refuse_foreign(self.reporting.out, *ownership.ALWAYS)
        except InputError as error:
            self._plan, self._baseline = Plan([], {}), None
            self._broken = dict.fromkeys(files, error) | self._broken
        # A reference gets no item of its own if another target is compared with it.
        comparing = [item for item in self._plan.items if item.claim.question.compares]
        self._references = {item.claim: item for item in comparing if item.target == item.peers[0]}
        compared = {item.claim for item in comparing if item.target != item.peers[0]}
        self.items = {
            _key(item): item
            for item in self._plan.items
            if item.claim not in compared or item is not self._references.get(item.claim)
        }
        self.positions = {key: position for position, key in enumerate(self.items)}

    def _is_valid(self, path: Path, *, read: bool) -> bool:
        try:
            return bool(read_packs([str(path)], Path.cwd())) if read else is_claim_file(path)
        except InputError as error:
            self._broken[path] = error
            return False


def _key(item: Item) -> Key:
    """Return the item's key. Unlike a target's name, it does not depend on the other collected files."""
    assert item.via is not None and item.via.place is not None
    pack = "" if item.claim.pack == item.via.name else f"{item.claim.pack}/"
    target = item.target.name.removeprefix(f"{item.via.name}/")
    return item.via.place.file, without_log_commands(cases.name(pack + item.claim.id, target))


def _candidates(session: pytest.Session) -> Iterator[Path]:
    """Yield the files that pytest will collect. pytest goes one folder at a time, too late for one plan."""

    def under(path: Path) -> Iterator[Path]:
        if not path.is_dir():
            yield from [path] if path.is_file() and hooks.is_candidate(path, config) else []
            return
        hook = session.gethookproxy(path)
        with contextlib.suppress(OSError):
            for child in sorted(path.iterdir()):
                relevant = (child.is_dir() and not child.is_symlink()) or hooks.is_candidate(child, config)
                if relevant and not hook.pytest_ignore_collect(collection_path=child, config=config):
                    yield from under(child)

    config = session.config
    for argument in config.args:
        yield from under((config.invocation_params.dir / argument.partition("::")[0]).absolute())
