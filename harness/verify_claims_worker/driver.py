"""Loads an adapter's driver, the optional hooks that run in the target."""

from typing import Any

from verify_claims_worker.modules import load_file


class Driver:
    """The hooks that a `driver.py` may define, with a default for each."""

    def __init__(self, path: str | None) -> None:
        self._hooks: dict[str, Any] = vars(load_file("verify_claims_driver", path)) if path else {}

    def listen(self) -> dict[str, Any]:
        """Return a dict that the driver keeps filled with what the framework reports about its latest run."""
        account: dict[str, Any] = {}
        if hook := self._hooks.get("listen"):
            hook(account)
        return account

    def draw(self, graph: object) -> str | None:
        """Return the framework's own Mermaid drawing of `graph`."""
        hook = self._hooks.get("draw")
        return hook(graph) if hook else None
