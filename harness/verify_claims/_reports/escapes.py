"""Text from claims and frameworks, made fit to print."""

import re

# Control characters, lone surrogates, and the bidi overrides and isolates that reorder the rest of a line.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
# GitHub obeys `::name::` after leading blanks, and `##[name]` anywhere in a line. Azure Pipelines obeys
# `##vso[`, and TeamCity `##teamcity[`.
_LOG_COMMAND = re.compile(r"(?:^|[\r\n])[^!-~\r\n]*:(?=:)|##(?=(?:vso|teamcity)?\[)", re.IGNORECASE)


def printable(text: str) -> str:
    """Return the text with escapes for the characters that a terminal or a browser would act on."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def without_log_commands(text: str) -> str:
    """Return the text with a blank inserted in whatever a CI runner would obey as a command."""
    return _LOG_COMMAND.sub(r"\g<0> ", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
