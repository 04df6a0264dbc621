"""JSON Schemas of the user's files, derived from the models that read them."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, create_model

from verify_claims._baseline.parser import BaselineFile
from verify_claims._claims.schema import ClaimFields, ClaimFile
from verify_claims._kinds import KINDS, kind_module
from verify_claims._results import Results
from verify_claims._workflows.language import WorkflowFile

Schema = dict[str, Any]


def _schema_of(model: type[BaseModel], title: str) -> Schema:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **model.model_json_schema(), "title": f"verify-claims {title}"}


def _claim_schema() -> Schema:
    """Return the claim file schema. Editors need every kind at once, while the parser loads kinds lazily."""
    kinds: dict[str, Any] = {f"{kind}_": (kind_module(kind).Written, None) for kind in KINDS}
    claim: Any = create_model("Claim", __base__=ClaimFields, **kinds)
    schema = _schema_of(create_model("File", __base__=ClaimFile, claims=(list[claim], [])), "claim file")
    entry = schema["$defs"]["Claim"]
    entry["oneOf"] = [{"required": [kind]} for kind in KINDS]
    for kind in KINDS:
        del entry["properties"][kind]["default"]
        entry["properties"][kind]["description"] = (kind_module(kind).__doc__ or "").partition("\n")[0]
    return schema


SCHEMAS: dict[str, Callable[[], Schema]] = {
    "claim": _claim_schema,
    "workflow": lambda: _schema_of(WorkflowFile, "workflow file"),
    "result": lambda: _schema_of(Results, "results.json"),
    "baseline": lambda: _schema_of(BaselineFile, "baseline"),
}
