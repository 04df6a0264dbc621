"""Writing results.json, and reading one that an earlier run wrote."""

import json
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from verify_claims._errors import InputError, Place
from verify_claims._results import Record, Results, TargetFacts


def pieces(results: Results) -> Iterator[str]:
    """Yield the file's text in pieces. Only one result at a time is copied into plain data."""
    data = results.model_copy(update={"results": []}).model_dump() | {"results": results.results}
    yield from json.JSONEncoder(indent=1, ensure_ascii=False, default=Record.model_dump).iterencode(data)
    yield "\n"


def read_results(path: Path) -> Results:
    """Read a results.json. `path` is the file, or the folder that holds it."""
    file = path / "results.json" if path.is_dir() else path
    try:
        data = json.loads(file.read_bytes())
    except OSError as error:
        message = f"cannot be read: {error.strerror}. Name a results.json, or the --out folder of a run."
        raise InputError(message, Place(file)) from None
    except (ValueError, RecursionError) as error:
        message = "is not valid JSON. Name a results.json that a run wrote."
        raise InputError(message, Place(file, getattr(error, "lineno", None))) from None
    if not isinstance(data, dict) or "format" not in data or "results" not in data:
        raise InputError("holds no results. Name a results.json that a run wrote.", Place(file))
    if data["format"] != 1:
        raise InputError(f"format {data['format']!r} needs a later verify-claims. Upgrade it.", Place(file))
    try:
        results = Results.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise InputError(
            f"is damaged at {where}: {problem['msg']}. Run the check again.", Place(file)
        ) from None
    unlisted = {r.target: TargetFacts() for r in results.results if r.target not in results.targets}
    return results.model_copy(update={"targets": results.targets | unlisted})
