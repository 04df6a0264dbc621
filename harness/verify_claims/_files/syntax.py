"""A parser's complaint, in words that say what to do."""

import re
from pathlib import Path

import yaml

from verify_claims._errors import InputError, Place

# What comes along when a file is pasted from elsewhere. The parser stumbles on it later, or says too little.
_PASTED = {
    "```": "this line is a Markdown fence. Remove it, and the one at the end.",
    r"\s*//": '"//" does not begin a comment. Remove this line.',
    r"[ -]*([\w-]+:)?\xa0": "this line holds a no-break space. Type an ordinary one.",
}


def syntax_error(error: yaml.MarkedYAMLError, text: str, path: Path) -> InputError:
    mark, context = error.problem_mark, error.context_mark
    assert mark is not None
    lines = text.split("\n")
    language = "JSON" if path.suffix == ".json" else "YAML"
    for number, line in enumerate(lines[: mark.line + 1], 1):
        for pattern, cause in _PASTED.items():
            if re.match(pattern, line):
                return InputError(f"invalid {language}: {cause}", Place(path, number))
    if mark.line < len(lines) and re.match(r" *\t", lines[mark.line]) and language == "YAML":
        hint = "Indent with spaces, not tabs."
    elif "mapping values" in str(error.problem):
        hint = 'Quote text that holds ": ", and check the indentation.'
    elif context and context.line != mark.line:
        hint = f"Check the quotes, brackets and indentation from line {context.line + 1} on."
    else:
        hint = "Check the quotes, brackets and indentation."
    return InputError(
        f"invalid {language}: {error.problem}. {hint}", Place(path, mark.line + 1, mark.column + 1)
    )
