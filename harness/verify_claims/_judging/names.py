"""Findings about names: one that is missing, and one that is deprecated."""

from verify_claims._results import Finding, Record, Verdict


class Absence(Record):
    """What a worker reports of a missing name."""

    owner: str | None
    name: str
    nearest: str | None
    lives_in: str | None

    @property
    def symbol(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def statement(self) -> str:
        return f"`{self.owner}` has no `{self.name}`" if self.owner else f"there is no module `{self.name}`"

    @property
    def instead(self) -> str:
        if self.lives_in:
            return f"; it is in `{self.lives_in}`"
        return f"; the nearest name is `{self.nearest}`" if self.nearest else ""


def missing(key: str, absence: Absence, expected: str, script: str) -> Finding:
    finding = wrong(key, absence.symbol, absence.statement, absence.instead, expected, script)
    return finding.model_copy(update={"values": {"missing": absence.name}})


def wrong(key: str, symbol: str, title: str, instead: str, expected: str, script: str) -> Finding:
    return Finding(
        id=key,
        message=title + instead,
        symbol=symbol,
        title=title,
        expected=expected,
        observed=title + instead,
        harm="missing",
        cause=symbol,
        script=script,
    )


def deprecated(symbol: str, messages: list[str]) -> list[Finding]:
    if not messages:
        return []
    message = f"`{symbol}` gives a deprecation warning: {' '.join(messages[0].split())}"
    return [Finding(id=f"deprecated {symbol}", severity="warning", message=message, symbol=symbol)]


def verdict_of(findings: list[Finding], holds: str) -> Verdict:
    """Return a verdict that the first error refutes. With no error, `holds` is the summary."""
    unique = list({finding.id: finding for finding in findings}.values())
    if errors := [finding for finding in unique if finding.severity == "error"]:
        more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
        return Verdict(status="refuted", summary=errors[0].message + more, findings=unique)
    return Verdict(status="holds", summary=holds, findings=unique)
