"""An app that is any function, in place of a graph: its driver and its input."""

from pathlib import Path

from verify_claims._adapters.manifest import Adapter, Manifest
from verify_claims._apps.app import App
from verify_claims._apps.steps import AppStep
from verify_claims._engine.runner import Runner
from verify_claims._files.document import Document
from verify_claims._files.schema import Json, validate_as
from verify_claims_worker.own import function

FUNCTION = Adapter(
    "function",
    Path(function.__file__).parent,
    Manifest.model_validate(
        {
            "title": "a function",
            "distribution": "",
            "has": ["own-graph"],
            "lacks-the-rest": "A function under `call` has no saved thread. Name its graph instead.",
        }
    ),
)
"""Takes the place of the target's adapter, whichever frameworks the target has."""


def driver_of(app: App, runner: Runner) -> Adapter:
    return FUNCTION if app.call else runner.adapter


def read_calls(document: Document | None) -> list[AppStep]:
    """Return one call for each item of a list, and otherwise one call. `{"run": VALUE}` stands for VALUE."""
    if document is None:
        return [AppStep("run", None)]
    if document.data == []:
        raise document.error('the input has no call. To pass an empty list, write [{"run": []}].')
    data = validate_as(Json, document, "the input")
    if not isinstance(data, list):
        return [AppStep("run", data)]
    return [
        AppStep("run", one["run"] if isinstance(one, dict) and set(one) == {"run"} else one) for one in data
    ]
