"""What a baseline appends to the message of a finding that it lists, but no longer covers."""

from verify_claims._results.finding import Finding

ALSO_DIFFERS = ". That is in the baseline, but now it also differs in "
CHANGED = ". That has changed since the baseline: "


def original_message(finding: Finding) -> str:
    """Return the message without what a baseline added, since `merge` marks what a shard has marked."""
    return finding.message.partition(ALSO_DIFFERS)[0].partition(CHANGED)[0]


def appended(finding: Finding) -> str:
    return finding.message.removeprefix(original_message(finding))
