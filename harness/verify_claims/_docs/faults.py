"""The reply of the worker's `docs` operation, and the message for each fault."""

from typing import Literal

from verify_claims._results import Harm, Record
from verify_claims._wording import shortened
from verify_claims_worker.docs.notes import Kind
from verify_claims_worker.protocol import JudgedBy

_NOT_INSTALLED = ("uninstalled", "separate", "needs", "broken")
_WARNINGS = ("deprecated", "hook", *_NOT_INSTALLED)
_HARMS: dict[Kind, Harm] = {
    **dict.fromkeys(("dropped", "discarded", "override"), "silent"),
    **dict.fromkeys(("rejected", "positional", "required", "form", "called", "uncalled"), "loud"),
}


class Fault(Record):
    """A misuse of an API in a snippet. The worker's `docs.notes` explains the fields."""

    snippet: int
    line: int
    site: str
    kind: Kind
    owner: str
    name: str
    path: str
    detail: str
    nearest: str | None
    lives_in: str | None
    decider: str | None
    judged_by: JudgedBy
    given: int
    bound: bool
    value: str
    sure: bool

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "warning" if self.kind in _WARNINGS else "error"

    @property
    def harm(self) -> Harm | None:
        if self.kind == "value":  # a comparison with a value that cannot occur is merely false
            return "loud" if self.name.endswith("=") or not self.name else "silent"
        return None if self.kind in _WARNINGS else _HARMS.get(self.kind, "missing")

    @property
    def symbol(self) -> str:
        if self.kind == "form":
            return f"{self.name} {self.owner}"
        if self.kind in ("rejected", "dropped") or self.name.endswith("="):
            return f"{self.owner}({self.name.removesuffix('=')}=)"
        if self.kind in ("positional", "required"):
            return self.owner
        return ".".join(filter(None, (self.owner, self.name)))

    @property
    def short_owner(self) -> str:
        """Return the owner as a page writes it. Unlike the full name, it survives a move of the class."""
        if self.kind in ("module", "name", *_NOT_INSTALLED):
            return self.owner
        parts = self.owner.split(".")
        classes = (index for index, part in enumerate(parts) if part.lstrip("_")[:1].isupper())
        whole = self.kind == "deprecated" and not self.name.endswith("=")
        return ".".join(parts[next(classes, 0 if whole else -1) :])

    @property
    def title(self) -> str:
        owner, name = f"`{self.short_owner}`", f"`{self.name}`"
        titles = {
            "module": f"there is no module `{self.symbol}`",
            "name": f"{owner} has no {name}",
            "attribute": f"{owner} has no {name}",
            "unawaited": f"{name} is read from a coroutine, not from the {owner} that it gives",
            "discarded": f"{owner} gives a coroutine that is never awaited",
            "form": f"{owner} cannot be awaited"
            if self.name == "await"
            else f"{owner} does not work with {name}",
            "called": f"`{self.short_owner}.{self.name}` is not a method, and its value cannot be called",
            "uncalled": f"{owner} is a method, and has no {name}",
            "value": self._value_title(),
            "override": f"{owner} has no {name} to override",
            "hook": f"{name} overrides nothing in {owner}, and nothing calls it",
            "rejected": f"{owner} does not accept {name}",
            "dropped": f"{owner} ignores {name}",
            "required": f"{owner} needs {', '.join(f'`{part}`' for part in self.name.split(', '))}",
            "uninstalled": f"{owner} is not installed, so its uses are not checked",
            "separate": f"{owner} is not installed, and seems to belong to a separate distribution",
            "needs": f"{owner} needs `{self.detail}`, which is not installed, so its uses are not checked",
            "broken": f"importing {owner} raises {self.detail}",
        }
        if self.kind == "deprecated":
            joined = f"({self.name})" if self.name.endswith("=") else self.name and f".{self.name}"
            return f"`{self.short_owner}{joined}` is deprecated"
        return self._positional_title(owner) if self.kind == "positional" else titles[self.kind]

    def _value_title(self) -> str:
        if not self.name:
            return f"`{self.short_owner}` has no value `{self.value}`"
        if self.name.endswith("="):
            return f"`{self.short_owner}` does not accept `{self.name}{self.value}`"
        return f"`{self.short_owner}.{self.name}` is never `{self.value}`"

    def _positional_title(self, owner: str) -> str:
        if self.name:
            return f"{owner} is given `{self.name}` both by position and by keyword"
        limit = {"0": "no positional arguments", "1": "at most 1 positional argument"}
        takes = limit.get(self.detail, f"at most {self.detail} positional arguments")
        return f"{owner} takes {takes}, and is given {self.given}"

    @property
    def message(self) -> str:
        return self.title + self._advice()

    def _advice(self) -> str:
        if self.kind == "deprecated" and self.detail:
            notice = " ".join(self.detail.split())
            return f": {shortened(notice, 200)}"
        if self.kind == "separate":
            return f", such as `{self.detail}`"
        if self.kind == "unawaited" or (self.kind == "form" and self.detail == "await"):
            return "; is an `await` missing?"
        if self.kind == "form":
            return f"; use `{self.detail}`" if self.detail else ""
        if self.kind == "uncalled":
            return "; is a call missing?"
        if self.kind == "value":
            return f"; the values are {shortened(self.detail, 200)}"
        if self.lives_in:
            return f"; it is in `{self.lives_in}`"
        last = (self.decider or self.path).rpartition(":")[2].removesuffix(".__init__")
        forwarded = self.decider and last.rpartition(".")[2] != self.owner.rpartition(".")[2]
        route = f" (it is passed on to `{last}`)" if forwarded and last != "BaseModel" else ""
        return route + (f"; did you mean `{self.nearest}`?" if self.nearest else "")


class Unparsed(Record):
    snippet: int
    line: int
    why: str
    abandoned: bool = False
    """Whether the snippet is valid Python that the checker failed to finish."""


class Answer(Record):
    faults: list[Fault]
    unparsed: list[Unparsed]
    uses: int
    """How many names, keywords and calls could be checked."""
    unresolved: dict[str, int]
    """How many could not, for each class or function of the target that hid any."""
    passed: frozenset[str]
    """The use sites that were checked and found correct. Empty unless the host asked for them."""
