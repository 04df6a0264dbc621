"""Advice about an app's run, and what takes its place when the user has already followed it."""

import re

from verify_claims._apps.app import App
from verify_claims._apps.comparison import Comparison
from verify_claims._results import Failure

_VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b|(?<=^')[A-Z][A-Z0-9]+(?='$)")
_READS_SETTINGS = re.compile(r"environ|getenv|api.?key|credential|Field required", re.IGNORECASE)
# The worker and the mock server give advice too, and do not know the options. So its words are matched.
ALTERNATIVES = {
    "give --project, or add it to the target": ("project", "add it to the app's dependencies"),
    "by its dotted name, with --tools": ("tools", "by its dotted name, beside your other stubs"),
    'under "http" in --tools': ("tools", 'under "http" beside your other stubs'),
    "give --allow HOST:PORT": ("allow", "add its address to those that you allow"),
    "record it with --allow and --record": ("allow", "allow its address too, and record it"),
    "Script them with --replies": ("replies", "Add a rule that ends it to your replies"),
    "Script the calls with --replies": ("replies", "Add rules for the calls to your replies"),
    "give an --input, --replies or --tools stubs that lead there": (
        "any",
        "extend your scenarios with an input, replies or stubs that lead there",
    ),
}
"""For each piece of advice: the option that it asks for, and what is left to try once that is given."""


def tailored(text: str, comparison: Comparison, app: App) -> str:
    """Return the text without advice that has been followed."""
    given: dict[str, object] = {
        "project": app.project,
        "tools": comparison.written.get("tools"),
        "allow": comparison.terms.allow,
        "replies": comparison.script,
    }
    given["any"] = comparison.has_input or given["tools"] or given["replies"]
    for advice, (option, instead) in ALTERNATIVES.items():
        text = text.replace(advice, instead) if given[option] else text
    return text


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
