"""`docs`: every snippet in the pages agrees with the installed API."""

import functools
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._docs import page_reader, verdicts
from verify_claims._docs.cache import PageCache
from verify_claims._docs.faults import Answer
from verify_claims._docs.page import Page
from verify_claims._engine.runner import Runner
from verify_claims._errors import InputError, NoVerdict, Unsupported
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text, Texts, shorthand
from verify_claims._results import Verdict
from verify_claims._running.job import Job, Reply
from verify_claims._targets.target import Target
from verify_claims._targets.target_entries import WrittenTarget, read_target
from verify_claims._wording import counted

README = "readme:"


class DocsEntry(FileModel):
    """`paths` are files, folders, globs or `readme:DISTRIBUTION`. `since` is an older target."""

    paths: Texts = Field(min_length=1)
    exclude: Texts = Field(default_factory=list)
    since: WrittenTarget | None = None


Written = Annotated[DocsEntry, shorthand("paths", DocsEntry | list[Text] | Text)]


def read(entry: DocsEntry, document: Document) -> Question:
    since = read_target("since", entry.since, document.at("since")) if entry.since else None
    try:
        return docs_question(entry.paths, entry.exclude, document.path.parent, since)
    except InputError as error:
        raise document.error(error.message, "paths") from None


def docs_question(paths: Iterable[str], exclude: Iterable[str], base: Path, since: Target | None) -> "Docs":
    readmes = [path.removeprefix(README) for path in paths if path.startswith(README)]
    files = [
        file for path in paths if not path.startswith(README) for file in page_reader.files_at(path, base)
    ]
    kept = page_reader.without(files, exclude, base)
    if not kept and not readmes:
        raise InputError("every page is excluded. Remove or narrow an exclude pattern.")
    return Docs(kept, readmes, base, since)


@dataclass(eq=False)
class Docs(Question):
    takes_any_distribution = True
    files: list[Path]
    readmes: list[str]
    """The packages whose published READMEs to check. An empty name means the target's package."""
    base: Path
    since: Target | None = None
    is_cached: bool = False
    """Only for a run of its own: the cache cannot know what another claim's preloaded modules have read."""
    meanwhile: Callable[[], None] = lambda: None
    """Called once the worker is up, when the host has nothing to do but wait."""

    def wording(self) -> str:
        if self.since:
            return "What works on the earlier version works on this one"
        return "The snippets agree with the installed API"

    @functools.cached_property
    def _pages(self) -> list[Page]:
        return [page_reader.read_page(file) for file in self.files]

    def answer(self, check: Check) -> Verdict:
        target = check.item.target
        if target.runtime == "node":
            raise Unsupported("only Python snippets are checked")
        pages = verdicts.Pages([*self._pages, *(_readme(name, check) for name in self.readmes)], self.base)
        answer = self._ask(_job(pages, target, list_passed=False), check.runner, check.run, check)
        if self.since is None:
            return verdicts.verdict(pages, answer, [fault for fault in answer.faults if fault.sure])
        old, name = self._check_earlier_version(pages, self.since, check)
        in_both = answer.model_copy(update={"uses": min(old.uses, answer.uses)})
        return verdicts.verdict(pages, in_both, verdicts.broken_since(old, answer), name)

    def _check_earlier_version(
        self, pages: verdicts.Pages, since: Target, check: Check
    ) -> tuple[Answer, str]:
        target = check.item.target
        if not since.interpreter:
            since = replace(since, as_of=since.as_of or target.as_of, python=since.python or target.python)
        runner = check.session.runner(replace(since, name=f"{target.name} before"))
        try:
            old = self._ask(_job(pages, since, list_passed=True), runner, runner.worker.run, check)
        except NoVerdict as error:
            raise NoVerdict(f"on the earlier version, {error}") from None
        if broken := next((fault for fault in old.faults if fault.kind == "broken"), None):
            raise NoVerdict(f"on the earlier version, {broken.title}. Give that version an as-of date.")
        return old, runner.facts().release or "the earlier version"

    def _ask(self, job: Job, runner: Runner, run: Callable[[Job], Reply], check: Check) -> Answer:
        # On Windows a file's ctime is when it was made, so an edit could go unseen.
        if not self.is_cached or os.name == "nt":
            return Answer(**run(job).answer())
        asked = {key: value for key, value in job.payload.items() if key != "pages"}
        settings = self.files, self.readmes, asked, runner.environment, runner.worker.settings
        cache = PageCache(settings, runner.worker.created_ns)
        earlier = cache.read()
        runner.worker.warm()
        self.meanwhile()
        reply = run(replace(job, payload=job.payload | {"earlier": earlier and earlier.pages}))
        found = dict(reply.answer())
        kept = found.pop("to_keep")
        answer = Answer(**found)
        if kept["reused"]:
            pages = f"{kept['reused']} of {counted(len(kept['pages']), 'page')}"
            check.session.progress(f"{runner.target.name}: reused the last result for {pages}")
        # A refusal is reported only when it happens, and a crash may not happen again.
        crashed = any(fault.kind == "broken" for fault in answer.faults)
        crashed = crashed or any(part.abandoned for part in answer.unparsed)
        if kept["inputs"] and not (reply.refused or crashed):
            cache.write(kept["pages"], [*kept["inputs"], *(earlier.inputs if earlier else ())])
        return answer


def _job(pages: verdicts.Pages, target: Target, *, list_passed: bool) -> Job:
    described = [
        {
            "fragments": not page.is_program,
            "snippets": [
                {"code": part.code, "is_reference": part.is_reference, "skipped_lines": part.skipped_lines}
                for part in page.snippets
                if not part.skipped
            ],
        }
        for page in pages.pages
    ]
    distributions = [target.distribution] if target.distribution else []
    return Job("docs", {"pages": described, "distributions": distributions, "list_passed": list_passed})


def _readme(distribution: str, check: Check) -> Page:
    name = distribution or check.item.target.distribution or check.runner.adapter.distribution
    found = check.run(Job("readme", {"distribution": name})).answer()
    page = Page(Path(found["file"]))
    page_reader.read_into(page, found["text"])
    return page
