"""Advice about an app's run, and what takes its place when the user has already followed it."""

import re
from collections.abc import Iterator

from verify_claims._apps.app import App
from verify_claims._apps.comparison import Comparison
from verify_claims._results import Failure

_VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b|(?<=^')[A-Z][A-Z0-9]+(?='$)")
_READS_SETTINGS = re.compile(r"environ|getenv|api.?key|credential|Field required", re.IGNORECASE)


def tailored(text: str, comparison: Comparison, app: App) -> str:
    """Return the text without advice that has been followed.

    The advice comes from the worker and the mock server too, which do not know the options.
    """
    for followed, advice, instead in _alternatives(comparison, app):
        text = text.replace(advice, instead) if followed else text
    return text


def _alternatives(comparison: Comparison, app: App) -> Iterator[tuple[object, str, str]]:
    """Yield whether a piece of advice was followed, its words, and what is then left to try."""
    terms = comparison.terms
    yield app.project, "give --project, or add it to the target", "add it to the app's dependencies"
    yield terms.stubs or terms.recorded, "stub it with --tools", "add that tool to your stubs"
    yield terms.allow, "give --allow HOST:PORT", "add its address to those that you allow"
    yield comparison.script, "Script them with --replies", "Add a rule that ends it to your replies"
    yield comparison.script, "Script the calls with --replies", "Add rules for the calls to your replies"


def about_variables(failure: Failure, comparison: Comparison) -> str:
    """Return advice to append, if the failure may come from a variable that was not given."""
    given, links = comparison.terms.variables.values, list(failure.chain)
    named = dict.fromkeys(name for link in links for name in _VARIABLE.findall(link.message))
    if missing := [name for name in named if name not in given]:
        return f" The app's .env is not loaded. If it needs {' or '.join(missing[:3])}, give that with --env."
    texts = (text for link in links for text in (link.message, *(frame.text for frame in link.frames)))
    if not given and any(map(_READS_SETTINGS.search, texts)):
        return " The app's .env is not loaded: give any variable that it needs with --env."
    return ""
