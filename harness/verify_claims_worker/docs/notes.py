"""Collects the faults and the correct uses found while analysing a page."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Literal, get_args

from verify_claims_worker.protocol import JudgedBy, Message

Kind = Literal[
    "module",
    "name",
    "attribute",
    "unawaited",
    "discarded",
    "form",
    "called",
    "uncalled",
    "value",
    "override",
    "hook",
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
CALLING: frozenset[Kind] = frozenset({"rejected", "positional", "required", "form", "called"})
EVERYTHING: frozenset[Kind] = frozenset(get_args(Kind))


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
    """For a keyword: the path of the function or model that finally receives it."""
    judged_by: JudgedBy = "signature"
    given: int = 0
    """How many positional arguments the call has."""
    bound: bool = False
    """Whether the call is on an instance, which the function at `path` takes as an extra argument."""
    value: str = ""
    """The constant that a `Literal` or an enum does not allow, as source code."""
    sure: bool = True
    """False if hidden code may supply the name. Only a comparison with another version can tell."""


class Notes:
    """Records each use: a checkable name, keyword or call. A use's site is the same on every target."""

    def __init__(self) -> None:
        self.faults: list[Message] = []
        self.passed: set[str] = set()
        self.uses = 0
        self.unresolved: Counter[str] = Counter()
        """Counts the uses that could not be checked, by the class or function that hid them."""
        self.snippet = 0
        self.skipped_lines: set[int] = set()
        self.type_ignored_lines: set[int] = set()
        """The lines with a `type: ignore` comment."""
        self._expected: frozenset[Kind] = frozenset()
        self.is_muted = self._uncertain = False

    def use(self, line: int, column: int, name: str, fault: Fault | None = None) -> None:
        if self.is_muted or line in self.skipped_lines or (fault and fault.kind in self._expected):
            return
        if fault and (self._uncertain or line in self.type_ignored_lines):
            fault = replace(fault, sure=False)
        site = f"{self.snippet}:{line}:{column}:{name}"
        if fault is None or fault.kind == "deprecated":
            self.passed.add(site)
        self.uses += fault is None or (fault.sure and fault.kind not in IMPORTING - {"module", "name"})
        if fault:
            self.faults.append({"snippet": self.snippet, "line": line, "site": site, **asdict(fault)})
        if fault and not fault.sure and fault.kind != "override":  # that may be the page's own method
            self.miss(line, fault.owner)

    def aside(self, line: int, column: int, name: str, fault: Fault | None) -> None:
        """Record a second check of a use that is already counted."""
        counts = self.uses, self.unresolved
        self.unresolved = Counter()
        self.use(line, column, name, fault)
        self.uses, self.unresolved = counts

    def miss(self, line: int, hider: str) -> None:
        """Count a use of the target that cannot be checked."""
        if not self.is_muted and line not in self.skipped_lines:
            self.unresolved[hider] += 1

    @contextlib.contextmanager
    def expecting(self, kinds: frozenset[Kind]) -> Iterator[None]:
        """Ignore these faults in code that handles them, such as `try: … except ImportError`."""
        before, self._expected = self._expected, self._expected | kinds
        try:
            yield
        finally:
            self._expected = before

    @contextlib.contextmanager
    def uncertain(self) -> Iterator[None]:
        self._uncertain = True
        try:
            yield
        finally:
            self._uncertain = False

    @contextlib.contextmanager
    def muted(self) -> Iterator[None]:
        """Record nothing, while code is analysed for a second time."""
        before, self.is_muted = self.is_muted, True
        try:
            yield
        finally:
            self.is_muted = before
