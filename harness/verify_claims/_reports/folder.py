"""Writing a run's files into `--out`."""

import contextlib
import json
from collections.abc import Callable
from pathlib import Path

from verify_claims._errors import InputError, Place
from verify_claims._files.atomic import write_atomically
from verify_claims._reports import issue_files, issues, junit, sarif, summary
from verify_claims._results import Results

Renderer = Callable[[Results], dict[str, str]]
"""Gives the text of each of its files, by path within the folder."""

RECORDING = "recording.json"
_RESULTS = "results.json"
_WRITTEN = ".verify-claims-files"


def _reproducers(results: Results) -> dict[str, str]:
    findings = (finding for result in results.results for finding in result.findings)
    return {
        finding.reproducer: finding.script for finding in findings if finding.reproducer and finding.script
    }


def _page(results: Results) -> dict[str, str]:
    from verify_claims._reports.page.render import render  # Jinja need not delay the workers' start

    return render(results)


def _durability(results: Results) -> dict[str, str]:
    if not any(result.safety for result in results.results):
        return {}
    from verify_claims._reports import durability

    return {"durability.md": durability.render(results)}


RENDERERS: list[Renderer] = [
    _durability,
    _page,
    _reproducers,
    issue_files.render,
    junit.render,
    sarif.render,
    lambda results: {"summary.md": summary.render(results)},
    lambda results: {"issues.md": issues.render(results)},
    lambda results: {_RESULTS: json.dumps(results.model_dump(), indent=1, ensure_ascii=False) + "\n"},
]


def is_recorded(results: Results) -> bool:
    models = (result.observed.model for result in results.results if result.observed)
    return any(model and model.source != "recording" for model in models)


def prepare(folder: Path) -> None:
    """Fails now, rather than after the run, if the folder cannot be made."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot be made a folder: {error.strerror}. Choose another --out.", Place(folder)
        ) from None


def write(results: Results, folder: Path, *more: Renderer) -> None:
    """Replaces each file atomically. It removes only what an earlier run wrote and this one does not."""
    files = {name: text for render in (*more, *RENDERERS) for name, text in render(results).items()}
    earlier = _written(folder)
    if is_recorded(results):
        from verify_claims._models.recording import recording_of

        # It was paid for, and the next run may replay it, so it is not among the files that a run removes.
        write_atomically(folder / RECORDING, recording_of(results).text())
    for name, text in files.items():
        if not _is_inside(name, folder):
            raise InputError(f'"{name}" would be written outside the folder.', Place(folder))
        write_atomically(folder / name, text)
    for name in earlier - set(files):
        with contextlib.suppress(OSError):
            (folder / name).unlink()
    write_atomically(folder / _WRITTEN, "".join(f"{name}\n" for name in sorted(files)))


def _written(folder: Path) -> set[str]:
    try:
        names = (folder / _WRITTEN).read_text(encoding="utf-8").splitlines()
    except (OSError, ValueError):
        return set()
    return {name for name in names if _is_inside(name, folder)}


def _is_inside(name: str, folder: Path) -> bool:
    return (folder / name).parent.resolve().is_relative_to(folder.resolve())
