"""Checks only the pages whose answer can differ from that of an earlier check of the same target.

Other pages affect a page in two ways: by what they import under the names that it leaves to be guessed, and
by the modules that were loaded before it, which may add subclasses or attributes. A page's record holds both.
"""

import contextlib
import hashlib
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable

from verify_claims_worker.docs.guesses import Origins
from verify_claims_worker.introspection import importer, source
from verify_claims_worker.protocol import Message

Analyse = Callable[[set[str]], Message]
"""Returns a page's answer, and adds to the set each name that had to be guessed."""


class Recheck:
    def __init__(self, origins: list[Origins]) -> None:
        self.reused = 0
        self._origins = origins
        imports = (origin[0] for page in origins for bound in page.values() for origin in bound if origin)
        counts = Counter(module.partition(".")[0] for module in imports if not source.is_standard(module))
        self._packages = [name for name, _ in counts.most_common()]
        self._skipped_modules: list[str] = []
        self._differing_modules: set[str] = set()
        """The modules that only one of the two checks has loaded up to this page."""
        self._sought: list[str] = []
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        """Note the order in which imports begin. `sys.modules` has the order in which they end."""
        self._sought.append(name)

    def record(self, page: Message, earlier: Message | None, analyse: Analyse) -> Message:
        """Return the record of the next page: the earlier one if it still applies, or else a new one."""
        if earlier and not self._differing_modules and earlier["key"] == self._key(page, earlier["guessed"]):
            self.reused += 1
            self._skipped_modules += earlier["modules"]
            return earlier
        self._catch_up()
        before, guessed = set(sys.modules), set[str]()
        self._sought.clear()
        answer = analyse(guessed)
        loaded = dict.fromkeys([*self._sought, *sys.modules])
        modules = [name for name in loaded if name in sys.modules and name not in before and _counts(name)]
        self._differing_modules ^= set(modules) ^ set(earlier["modules"] if earlier else ())
        names = sorted(guessed)
        return {"key": self._key(page, names), "guessed": names, "modules": modules, "answer": answer}

    def _catch_up(self) -> None:
        """Import what the skipped pages would have imported by now."""
        for name in self._skipped_modules:
            if name not in sys.modules:
                with contextlib.suppress(Exception, SystemExit):  # the page that needs it has the fault
                    importer.load(name)
        self._skipped_modules.clear()

    def _key(self, page: Message, guessed: Iterable[str]) -> str:
        meanings = [
            sorted({str(origin) for other in self._origins for origin in other.get(name, ())})
            for name in guessed
        ]
        return hashlib.sha256(json.dumps([page, meanings, meanings and self._packages]).encode()).hexdigest()


def _counts(module: str) -> bool:
    """The checker loads some modules on first use, whichever page that is."""
    return not source.is_standard(module) and not module.startswith("verify_claims_worker")
