"""JSON Schemas of the files that users write and keep, derived from the models that read them."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, create_model

from verify_claims._baseline.reading import BaselineFile
from verify_claims._claims.written import ClaimFields, ClaimFile
from verify_claims._kinds import KINDS, module_of
from verify_claims._results import Results
from verify_claims._workflows.language import WorkflowFile

Schema = dict[str, Any]


def _of(model: type[BaseModel], title: str) -> Schema:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **model.model_json_schema(), "title": f"verify-claims {title}"}


def _claim() -> Schema:
    """The reader checks a kind's value only when it meets that kind. An editor needs them all at once."""
    kinds: dict[str, Any] = {f"{kind}_": (module_of(kind).Written, None) for kind in KINDS}
    claim: Any = create_model("Claim", __base__=ClaimFields, **kinds)
    schema = _of(create_model("File", __base__=ClaimFile, claims=(list[claim], [])), "claim file")
    entry = schema["$defs"]["Claim"]
    entry["oneOf"] = [{"required": [kind]} for kind in KINDS]
    for kind in KINDS:
        del entry["properties"][kind]["default"]
        entry["properties"][kind]["description"] = (module_of(kind).__doc__ or "").partition("\n")[0]
    return schema


SCHEMAS: dict[str, Callable[[], Schema]] = {
    "claim": _claim,
    "workflow": lambda: _of(WorkflowFile, "workflow file"),
    "result": lambda: _of(Results, "results.json"),
    "baseline": lambda: _of(BaselineFile, "baseline"),
}
