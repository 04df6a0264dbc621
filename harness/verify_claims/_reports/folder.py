"""Write a run's reports into the `--out` folder."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from verify_claims._checks.plan import Plan
from verify_claims._errors import InputError, Place
from verify_claims._files.atomic import Content, write_atomically, write_together
from verify_claims._options import Options
from verify_claims._reports import issue_files, issues, junit, ownership, results_file, sarif, summary
from verify_claims._results import Results

Renderer = Callable[[Results], Mapping[str, Content]]
"""A renderer returns the content of each of its files, keyed by the path within the folder."""

RECORDING = "recording.json"
_DURABILITY = "durability.md"
_WRITTEN = ".verify-claims-files"


def _reproducers(results: Results) -> dict[str, str]:
    findings = (finding for result in results.results for finding in result.findings)
    return {
        finding.reproducer: finding.script for finding in findings if finding.reproducer and finding.script
    }


def _page(results: Results) -> Mapping[str, Content]:
    from verify_claims._reports.page.render import render  # so Jinja does not delay start-up

    return render(results)


def _durability(results: Results) -> dict[str, str]:
    if not any(result.safety for result in results.results):
        return {}
    from verify_claims._reports import durability

    return {_DURABILITY: durability.render(results), **durability.mitigation_scripts(results)}


RENDERERS: list[Renderer] = [
    _durability,
    _page,
    _reproducers,
    issue_files.render,
    junit.render,
    sarif.render,
    lambda results: {"summary.md": summary.render(results)},
    lambda results: {"issues.md": issues.render(results)},
    lambda results: {"results.json": results_file.pieces(results)},
]


def is_recorded(results: Results) -> bool:
    models = (result.observed.model for result in results.results if result.observed)
    return any(model and model.source != "recording" for model in models)


def prepare(folder: Path, *names: str) -> None:
    """Raise before the run, not after it, if the usual reports or the files in `names` cannot be written."""
    make(folder)
    ownership.refuse_foreign(folder, *ownership.ALWAYS, *names)
    for path in (folder / "repro", folder / "issues"):
        if os.path.lexists(path) and not (path.is_dir() and _is_inside(f"{path.name}/file", folder)):
            raise InputError(
                "is in the way of a report folder with the same name. Move it, or choose another --out.",
                Place(path),
            )


def make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(
            f"cannot be used as the report folder: {error.strerror}. Choose another --out.", Place(folder)
        ) from None


def extra_files(plan: Plan, options: Options) -> Iterator[str]:
    """Yield the names of the extra files that this run may write."""
    questions = dict.fromkeys(item.claim.question for item in plan.items)
    if any("file-store" in question.features() for question in questions):
        yield _DURABILITY
    if any(model.rpartition("=")[2].startswith(("live", "openai", "oci")) for model in options.models):
        yield RECORDING


def write(results: Results, folder: Path, *more: Renderer) -> None:
    """Replace the previous report, and remove its files that the new report does not have.

    Never overwrite a user's file. If one is in the way, save the other files first and then raise InputError.
    """
    earlier, names, skipped = _previously_written(folder), list[str](), list[str]()

    def files() -> Iterator[tuple[Path, Content]]:
        for render in (*more, *RENDERERS):
            for name, content in render(results).items():
                if not _is_inside(name, folder):
                    raise InputError(f'"{name}" would be written outside the folder.', Place(folder))
                if ownership.is_foreign(folder, name, earlier):
                    skipped.append(name)
                else:
                    names.append(name)
                    yield folder / name, content
        yield folder / _WRITTEN, "".join(f"{name}\n" for name in sorted(names))

    # A recording cost money and the next run may replay it, so write it first and never remove it.
    recorded = [RECORDING] * is_recorded(results)
    if recorded and not ownership.is_foreign(folder, RECORDING):
        from verify_claims._models.recording import make_recording

        write_atomically(folder / RECORDING, make_recording(results).text())
    write_together(files())
    for name in earlier - set(names):
        if not ownership.is_foreign(folder, name, earlier):
            with contextlib.suppress(OSError):
                (folder / name).unlink()
    ownership.refuse_foreign(folder, *recorded, *skipped)


def _previously_written(folder: Path) -> set[str]:
    try:
        names = (folder / _WRITTEN).read_text(encoding="utf-8").splitlines()
    except (OSError, ValueError):
        return set()
    return {name for name in names if _is_inside(name, folder)}


def _is_inside(name: str, folder: Path) -> bool:
    return (folder / name).parent.resolve().is_relative_to(folder.resolve())
