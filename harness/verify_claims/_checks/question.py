"""The interface that every kind of claim implements."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from verify_claims._errors import InputError
from verify_claims._files.python import parse_module
from verify_claims._results import Verdict

if TYPE_CHECKING:
    from verify_claims._checks.check import Check
    from verify_claims._checks.plan import Item
    from verify_claims._targets.target import Target


class Question(ABC):
    """The check that one claim makes on a target."""

    compares: bool = False
    """True if the check also runs on the reference target."""
    exclusive: bool = False
    """True if the check must run last and alone, as a timing does."""
    searches: bool = False
    """True if the check is a search, of which each shard does a part."""
    uses_target: ClassVar[bool] = True
    """False if the check needs no installed environment."""
    runs_on_plain_folder: ClassVar[bool] = False
    """True if the check can run on a plain folder, so its claim file needs no target."""
    takes_any_distribution: ClassVar[bool] = False
    """True if a distribution that has an adapter's name is meant as written."""
    quantities: tuple[str, ...] = ()
    """The names of its measurements, which other claims can use. The first is the default."""
    python_error: InputError | None = None
    """The error to raise on a Python target, if the claim is valid only as JavaScript."""

    @abstractmethod
    def answer(self, check: "Check") -> Verdict:
        """Run the check and return its verdict, or raise NoVerdict, Unsupported or Unavailable."""

    def wording(self) -> str | None:
        """Return a description of the claim, for a claim that has no `says`."""
        return None

    def modules(self) -> list[str]:
        """Return the modules that the worker should import before it forks."""
        return []

    def features(self) -> list[str]:
        """Return the workflow features that the check uses."""
        return []

    def reads(self) -> list[Path]:
        """Return the user's folders that the check may read, in addition to the claim file's folder."""
        return []

    def asks_model(self) -> bool:
        return False

    def own_target(self) -> "Target | None":
        """Return the only target to run on, regardless of the run's targets."""
        return None

    def default_target(self) -> "Target | None":
        """Return the target to run on if the claim names no target."""
        return None

    def sources(
        self, target: "Target", ids: Collection[str], items_of: Callable[[str], list["Item"]]
    ) -> "dict[str, Item] | None":
        """Return the checks whose measurements this check uses, or None if the run lacks a needed target."""
        return {}

    def adapted(self, target: "Target") -> "Target":
        """Return the target with any extra packages that the claim installs."""
        return target

    def other_targets(self, target: "Target", lineup: Mapping[str, "Target"]) -> dict[str, "Target | None"]:
        """Return the other targets that the check uses, by name. An unknown name maps to None."""
        return {}


def modules_imported(code: str) -> list[str]:
    """Return the modules that `code` imports before any other statement, which are safe to preload."""
    modules: list[str] = []
    try:
        statements = parse_module(code).body
    except (SyntaxError, ValueError):  # the target's Python may still accept it
        return modules
    for statement in statements:
        if isinstance(statement, ast.Import):
            modules += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            modules.append(statement.module)
        else:
            break
    return modules
