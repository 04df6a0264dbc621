"""A conformance and equivalence harness for agent graph frameworks.

The names in `__all__` are the public API. Each is imported on first use, because pytest loads this
package in every run, even in a run with no claims.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify_claims._api import Claims, assert_passes, check, compare
    from verify_claims._errors import InputError
    from verify_claims._results import Finding, Observation, Result, Results

__all__ = [
    "Claims",
    "Finding",
    "InputError",
    "Observation",
    "Result",
    "Results",
    "assert_passes",
    "check",
    "compare",
]

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name):
        for module in ("_errors", "_results", "_api") if name in __all__ else ():
            if found := getattr(importlib.import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
