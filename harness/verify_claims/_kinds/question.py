"""What every kind of claim provides."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from verify_claims._errors import InputError
from verify_claims._files.python import parse_module
from verify_claims._results import Verdict

if TYPE_CHECKING:
    from verify_claims._claims.plan import Item
    from verify_claims._running.check import Check
    from verify_claims._targets.target import Target


class Question(ABC):
    """What one claim asks of a target."""

    compares: bool = False
    """It also runs on the reference."""
    exclusive: bool = False
    """It runs last, with nothing else of ours running."""
    uses_target: ClassVar[bool] = True
    """False if it needs no environment."""
    stands_alone: ClassVar[bool] = False
    """It can be asked of a plain folder, so its file needs no target."""
    quantities: tuple[str, ...] = ()
    """What it measures, for other claims to use. The first is the default."""
    only_for_node: InputError | None = None
    """What is wrong with it, if it is asked of a Python target."""

    @abstractmethod
    def answer(self, check: "Check") -> Verdict:
        """May raise NoVerdict, Unsupported or Unavailable instead."""

    def wording(self) -> str | None:
        """The claim in words, for one that has no `says`."""
        return None

    def modules(self) -> list[str]:
        """What the worker should import before it forks."""
        return []

    def features(self) -> list[str]:
        """The workflow features that it will use."""
        return []

    def reads(self) -> list[Path]:
        """Return the user's folders that its code may read, beside that of the claim file."""
        return []

    def asks_model(self) -> bool:
        return False

    def own_target(self) -> "Target | None":
        """The one target on which it runs, whatever the run's targets are."""
        return None

    def default_target(self) -> "Target | None":
        """The one target on which it runs, unless the claim names others."""
        return None

    def sources(
        self, target: "Target", ids: Collection[str], items_of: Callable[[str], list["Item"]]
    ) -> "dict[str, Item] | None":
        """The checks of the file's other claims whose measurements it uses. None if one's target is gone."""
        return {}

    def adapted(self, target: "Target") -> "Target":
        """The target, with whatever else the claim installs in it."""
        return target

    def other_targets(self, target: "Target", lineup: Mapping[str, "Target"]) -> dict[str, "Target | None"]:
        """Those that it uses beside `target`, by the names that it has for them. None for an unknown name."""
        return {}


def modules_imported(code: str) -> list[str]:
    """The modules that `code` imports before it does anything else, so that preloading changes nothing."""
    modules: list[str] = []
    try:
        statements = parse_module(code).body
    except (SyntaxError, ValueError):  # the target's Python is the judge of that
        return modules
    for statement in statements:
        if isinstance(statement, ast.Import):
            modules += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            modules.append(statement.module)
        else:
            break
    return modules
