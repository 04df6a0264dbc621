"""The plugin's entry point. It must import nothing but pytest and the standard library.

Every pytest run loads it, so it uses only what pytest 7.4 has, with pluggy 0.12 or later.
"""

import shlex
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pluggy import Result

    from verify_claims._api import Claims
    from verify_claims._plugin.run import Run

RESULTS = "verify_claims_results"
"""The test report attribute that carries results as JSON, so that they also cross xdist processes."""
_RUN = pytest.StashKey["Run"]()
_VALUE_OPTIONS = {
    "target": "[NAME=]SPEC",
    "as-of": "[NAME=]DATE",
    "model": "[NAME=]MODEL",
    "baseline": "FILE",
    "out": "DIR",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("claims_paths", "Folders and files in which all YAML is collected as claims.", type="paths")
    group = parser.getgroup("verify-claims")
    for name, metavar in _VALUE_OPTIONS.items():
        help_ = f"Same as --{name} of verify-claims check."
        group.addoption(f"--claims-{name}", action="append", default=[], metavar=metavar, help=help_)
    group.addoption("--claims-strict", action="store_true", help="Same as --strict of verify-claims check.")
    group.addoption(
        "--claims-args",
        action="append",
        default=[],
        metavar="OPTIONS",
        help='Any other options of verify-claims check, as in --claims-args="--timeout 120".',
    )


def arguments(config: pytest.Config) -> list[str]:
    """Convert pytest's `--claims-…` options to arguments of `verify-claims check`."""
    given = [f"--{name}={value}" for name in _VALUE_OPTIONS for value in config.getoption(f"--claims-{name}")]
    given += ["--strict"] * config.getoption("--claims-strict")
    try:
        return [*given, *(word for text in config.getoption("--claims-args") for word in shlex.split(text))]
    except ValueError as error:
        raise pytest.UsageError(f"--claims-args: {error}. Check the quotes.") from None


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "claims: an item that comes from a claim file.")
    if not hasattr(config, "workerinput"):  # an xdist worker forwards its reports to the controller
        config.pluginmanager.register(_ResultCollector())


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session: pytest.Session) -> None:
    """Add the folders of `claims_paths`, which `testpaths` would otherwise hide."""
    config = session.config
    for path in config.getini("claims_paths"):
        if not path.exists():
            raise pytest.UsageError(f'claims_paths: there is no "{path}". Correct it, or remove it.')
        covered = any(path.is_relative_to(config.invocation_params.dir / arg) for arg in config.args)
        if config.args_source is pytest.Config.ArgsSource.TESTPATHS and not covered:
            config.args.append(str(path))


def is_candidate(path: Path, config: pytest.Config) -> bool:
    if path.name.endswith((".claims.yaml", ".claims.yml")):
        return True
    return path.suffix in (".yaml", ".yml") and any(
        path.is_relative_to(root) and not any(part[0] == "." for part in path.relative_to(root).parts)
        for root in config.getini("claims_paths")
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not is_candidate(file_path, parent.config):
        return None
    from verify_claims._plugin.items import ClaimFile

    return ClaimFile.from_parent(parent, path=file_path)


def get_run(session: pytest.Session) -> "Run":
    if _RUN not in session.stash:
        from verify_claims._plugin.run import Run

        session.stash[_RUN] = Run(session)
        session.config.add_cleanup(session.stash[_RUN].close)
    return session.stash[_RUN]


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, "Result[pytest.TestReport]", None]:
    outcome = yield
    if _RUN in item.session.stash:
        from verify_claims._plugin.items import ItemWithResults

        if isinstance(item, ItemWithResults):
            item.complete(outcome.get_result())


@pytest.fixture
def claims(pytestconfig: pytest.Config) -> "Claims":
    """`claims.check(...)` and `claims.compare(...)` fail the test if the command would fail."""
    from verify_claims._api import Claims
    from verify_claims._plugin.run import settings

    return Claims(settings(pytestconfig))


class _ResultCollector:
    """Collects the results from all test reports, including xdist workers', and writes one report."""

    def __init__(self) -> None:
        self._parts: dict[str, str] = {}
        self._lines: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if part := getattr(report, RESULTS, None):
            self._parts[report.nodeid] = part

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._parts:
            from verify_claims._plugin.report import write_report

            self._lines = write_report(list(self._parts.values()), session)

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        for line in self._lines:
            terminalreporter.write_line(line)
