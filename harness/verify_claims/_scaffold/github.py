"""Workflows for GitHub Actions that check the claims, or compare an app, on each pull request."""

import shlex
import sys
from pathlib import Path

PATH = Path(".github/workflows/claims.yml")
APP_PATH = Path(".github/workflows/compare.yml")
_CHECK = """\
name: claims
on:
  push:
    branches: [main, master]
  pull_request:
permissions:
  contents: read
jobs:
  claims:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
{install}
      # Findings appear as annotations at their lines, and in the job's summary.
      - name: Check the claims
        run: |
          verify-claims check
{upload}
"""
_COMPARE = """\
name: compare
on:
  pull_request:
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      # This checks out the pull request as merged. The first parent of that commit is the base.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
{install}
      - name: Compare the app with the base
        run: |
          git update-ref refs/base HEAD^1
          verify-claims compare --against base --project {project}
{upload}
"""
_INSTALL = """\
      - uses: actions/setup-python@v6
        with:
          python-version: "{python}"
      - name: Install verify-claims
        run: |
          python -m pip install {source}"""
_UPLOAD = """\
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: claims-report
          path: reports/latest"""


def workflow(source: str, app: Path | None = None) -> str:
    """`app` is the folder of an app to compare, from the repository's root."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    parts = {"install": _INSTALL.format(python=python, source=shlex.quote(source)), "upload": _UPLOAD}
    return _COMPARE.format(project=shlex.quote(app.as_posix()), **parts) if app else _CHECK.format(**parts)
