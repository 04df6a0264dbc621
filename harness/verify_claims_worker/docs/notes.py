"""What the reading of a page notices."""

import contextlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Literal

from verify_claims_worker.protocol import JudgedBy, Message

Kind = Literal[
    "module",
    "name",
    "attribute",
    "unawaited",
    "rejected",
    "dropped",
    "positional",
    "required",
    "deprecated",
    "uninstalled",
    "separate",
    "needs",
    "broken",
]
IMPORTING: frozenset[Kind] = frozenset({"module", "name", "uninstalled", "separate", "needs", "broken"})
CALLING: frozenset[Kind] = frozenset({"rejected", "positional", "required"})
EVERYTHING: frozenset[Kind] = IMPORTING | CALLING | {"attribute", "unawaited", "dropped", "deprecated"}


@dataclass(frozen=True)
class Fault:
    kind: Kind
    owner: str
    """The dotted name of the module, class or function at fault."""
    name: str = ""
    path: str = ""
    """How to import the owner, as `module:name.name`."""
    detail: str = ""
    nearest: str | None = None
    lives_in: str | None = None
    decider: str | None = None
    """For a keyword: the path of the function or model in which it ends up."""
    judged_by: JudgedBy = "signature"
    given: int = 0
    """How many positional arguments the call has."""
    bound: bool = False
    """The call is on an instance, which `path` takes as one more argument."""
    sure: bool = True
    """False where something that cannot be seen may supply the name. Only another version can tell."""


class Notes:
    """A use is one name, keyword or call that could be checked. Its site is the same for every target."""

    def __init__(self) -> None:
        self.faults: list[Message] = []
        self.passed: set[str] = set()
        self.uses = 0
        self.snippet = 0
        self.skipped_lines: set[int] = set()
        self.excused_lines: set[int] = set()
        """Those on which the author has told type checkers not to mind."""
        self._expected: frozenset[Kind] = frozenset()
        self._repeating = self._doubting = False

    def use(self, line: int, column: int, name: str, fault: Fault | None = None) -> None:
        if self._repeating or line in self.skipped_lines or (fault and fault.kind in self._expected):
            return
        if fault and (self._doubting or line in self.excused_lines):
            fault = replace(fault, sure=False)
        site = f"{self.snippet}:{line}:{column}:{name}"
        if fault is None or fault.kind == "deprecated":
            self.passed.add(site)
        self.uses += fault is None or (fault.sure and fault.kind not in IMPORTING - {"module", "name"})
        if fault:
            self.faults.append({"snippet": self.snippet, "line": line, "site": site, **asdict(fault)})

    @contextlib.contextmanager
    def expecting(self, kinds: frozenset[Kind]) -> Iterator[None]:
        """For code that is ready for these faults, as `try: … except ImportError` is."""
        before, self._expected = self._expected, self._expected | kinds
        try:
            yield
        finally:
            self._expected = before

    @contextlib.contextmanager
    def doubting(self) -> Iterator[None]:
        self._doubting = True
        try:
            yield
        finally:
            self._doubting = False

    @contextlib.contextmanager
    def repeating(self) -> Iterator[None]:
        """For reading again what has been noted."""
        before, self._repeating = self._repeating, True
        try:
            yield
        finally:
            self._repeating = before
