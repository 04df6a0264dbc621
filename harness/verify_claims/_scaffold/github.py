"""A workflow for GitHub Actions that checks the claims on each pull request."""

import shlex
import sys
from pathlib import Path

PATH = Path(".github/workflows/claims.yml")
_TEXT = """\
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
      - uses: actions/setup-python@v6
        with:
          python-version: "{python}"
      - name: Install verify-claims
        run: |
          python -m pip install {source}
      # Findings appear as annotations at their lines, and in the job's summary.
      - name: Check the claims
        run: |
          verify-claims check
      - uses: actions/upload-artifact@v6
        if: ${{{{ !cancelled() }}}}
        with:
          name: claims-report
          path: reports/latest
"""


def workflow(source: str) -> str:
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return _TEXT.format(python=python, source=shlex.quote(source))
