"""Loads an adapter's driver: the part of it that runs in the target."""

from typing import Any

from verify_claims_worker.modules import load_file


class Driver:
    """What a `driver.py` may define, and what happens where it does not."""

    def __init__(self, path: str | None) -> None:
        self._hooks: dict[str, Any] = vars(load_file("verify_claims_driver", path)) if path else {}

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
