"""Loads an adapter's driver: the part of it that runs in the target."""

import importlib.util
import sys
from typing import Any


class Driver:
    """What a `driver.py` may define, and what happens where it does not."""

    def __init__(self, path: str | None) -> None:
        self._hooks: dict[str, Any] = {}
        if path is not None:
            spec = importlib.util.spec_from_file_location("verify_claims_driver", path)
            assert spec is not None and spec.loader is not None
            sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            self._hooks = vars(module)

    def listen(self) -> dict[str, Any]:
        """A mapping that the driver keeps filled with the framework's account of its latest run."""
        account: dict[str, Any] = {}
        if hook := self._hooks.get("listen"):
            hook(account)
        return account

    def draw(self, graph: object) -> str | None:
        """The framework's own Mermaid drawing of `graph`."""
        hook = self._hooks.get("draw")
        return hook(graph) if hook else None
