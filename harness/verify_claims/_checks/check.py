"""One claim on one target: what a kind works with, and how its verdict becomes a result."""

from typing import TYPE_CHECKING

from verify_claims._checks.plan import Item
from verify_claims._checks.versions import describe_differences
from verify_claims._engine.runner import Runner
from verify_claims._errors import Inconclusive, InputError, NoVerdict, Unavailable, Unsupported, shown
from verify_claims._files.requirements import name_in
from verify_claims._memo import Memo
from verify_claims._naming import digest, slug
from verify_claims._programs.header import header
from verify_claims._results import Finding, Result, Verdict
from verify_claims._running.job import Job, Reply
from verify_claims_worker.protocol import TRY_AS_OF

if TYPE_CHECKING:
    from verify_claims._checks.session import Session


class Check:
    def __init__(self, item: Item, session: "Session", memo: Memo) -> None:
        self.item = item
        self.session = session
        self.memo = memo
        """Caches work that the claim's checks on other targets need too."""
        self._refused: list[str] = []

    @property
    def runner(self) -> Runner:
        return self.session.runner(self.item.target)

    def run(self, job: Job) -> Reply:
        reply = self.runner.worker.run(job)
        self._refused += reply.refused
        return reply

    def result(self) -> Result:
        verdict = self._without_stale_advice(self._verdict())
        claim, adapter = self.item.claim, self.runner.facts().adapter
        warnings = [
            Finding(id=f"refused {attempt}", severity="warning", message=f"{attempt} was refused")
            for attempt in dict.fromkeys(self._refused)
            if attempt not in verdict.summary
        ]
        findings = [self._add_id_and_place(finding) for finding in (*verdict.findings, *warnings)]
        facts = {"findings": findings, "network_attempts": verdict.network_attempts + len(self._refused)}
        if differences := self._describe_versions(verdict):
            facts["caveats"] = [*verdict.caveats, differences]
        if claim.question.uses_target and verdict.status not in ("unsupported", "unavailable"):
            facts["sandbox"] = self.session.sandbox.note
        if adapter and (verdict.answer or verdict.status == "unsupported"):
            facts["docs"] = self._docs()
        return Result(
            **dict(verdict) | facts,
            pack=claim.pack,
            claim=claim.id,
            target=self.item.target.name,
            kind=claim.kind,
            says=claim.says or claim.question.wording(),
            source=claim.source,
            group=claim.group,
            promise=claim.promises.get(adapter or ""),
            file=shown(claim.place.file) if claim.place else None,
            line=claim.place.line if claim.place else None,
            show=claim.show,
        )

    def reproducer(self, script: str, key: tuple[str, ...], label: str = "") -> tuple[str, str]:
        """Return a script's path in the report, made unique by `key`, and its text with pinned versions."""
        target = self.item.target
        name = slug(f"{self.item.claim.id[:60]} {target.name[:40]} {label}".rstrip())
        stem = f"{name}-{digest((*key, target.name), 6)}".lstrip("-")
        path = f"repro/{stem}.{'mjs' if target.runtime == 'node' else 'py'}"
        if script.startswith("# /// script"):  # an app's reproducer has a header of its own
            return path, script
        return path, header(target, self.runner.environment, self.runner.facts()) + script

    def _verdict(self) -> Verdict:
        try:
            if self.item.claim.about:
                self.runner.adapter.require_built_in(self.item.claim.about)
            return self.item.claim.question.answer(self)
        except Unsupported as why:
            return Verdict(status="unsupported", summary=str(why))
        except Unavailable as how:
            return Verdict(status="unavailable", summary=str(how))
        except Inconclusive as why:
            return Verdict(status="inconclusive", summary=str(why))
        except (NoVerdict, InputError) as error:
            return Verdict(status="error", summary=str(error))
        except Exception as error:  # a fault of ours must cost one result, not the run
            return Verdict(status="error", summary=f"verify-claims itself failed: {error!r}")

    def _docs(self) -> str | None:
        """Return the framework's page on what the claim is about, or else on its most specific feature."""
        claim, pages = self.item.claim, self.runner.adapter.manifest.docs
        used = [name for name in claim.question.features() if name != "reducers"]  # most keep a log with one
        features = [*claim.about, *reversed(used)]
        return next((pages[name] for name in features if name in pages), None)

    def _describe_versions(self, verdict: Verdict) -> str | None:
        target, reference = self.item.target, self.item.peers[0]
        is_app = target.project or (verdict.observed and verdict.observed.own_graph)
        if not (is_app and self.item.claim.question.compares) or target == reference:
            return None
        old, new = self.session.runner(reference).facts(), self.runner.facts()
        used = [*(target.project.requirements if target.project else ())]
        if new.python and new.adapter:  # what the framework itself imports for each run
            used += [module.partition(".")[0] for module in self.runner.adapter.manifest.preload]
        return describe_differences(reference.name, old, new, set(map(name_in, used)))

    def _without_stale_advice(self, verdict: Verdict) -> Verdict:
        """Drop the advice to give a date, if the target that failed has one or cannot take one."""
        of_reference = self.item.claim.question.compares and verdict.status == "inconclusive"
        failed = self.item.peers[0] if of_reference else self.item.target
        if not (failed.as_of or failed.interpreter):
            return verdict
        advice = f" {TRY_AS_OF}"
        findings = [
            one.model_copy(update={"message": one.message.replace(advice, "")}) for one in verdict.findings
        ]
        return verdict.model_copy(
            update={"summary": verdict.summary.replace(advice, ""), "findings": findings}
        )

    def _add_id_and_place(self, finding: Finding) -> Finding:
        claim = self.item.claim
        identifier = digest((claim.pack, claim.id, finding.id))
        changes: dict[str, object] = {"id": identifier, "cause": claim.cause or finding.cause}
        if finding.file is None and (place := claim.source_place or claim.place):
            changes |= {"file": shown(place.file), "line": place.line}
        if finding.script:
            # The places of one fault in the documentation share a file.
            shown_by = (claim.pack, claim.id, finding.script) if claim.kind == "docs" else (identifier,)
            changes["reproducer"], changes["script"] = self.reproducer(finding.script, shown_by)
        return finding.model_copy(update=changes)
