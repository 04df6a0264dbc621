"""How a target's nodes reach the model that `--model` chooses."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from verify_claims._adapters.manifest import Adapter, ModelClient
from verify_claims._errors import InputError, suggest
from verify_claims._options import Options
from verify_claims._targets.given import per_target


@dataclass(frozen=True)
class ModelAccess:
    client: ModelClient
    settings: dict[str, Any] = field(default_factory=dict)
    allow: tuple[str, ...] = ()
    secrets: tuple[str, ...] = ()


class Models:
    def __init__(self, options: Options, targets: Collection[str]) -> None:
        for model in per_target("--model", options.models, targets).values():
            if model != "fake":
                raise InputError(f'--model: unknown model "{model}".{suggest(model, ["fake"])}')

    def access(self, target: str, adapter: Adapter) -> ModelAccess:
        return ModelAccess(ModelClient(client="verify_claims_adapters.models.fake:connect"))
