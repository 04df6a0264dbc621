"""A workflow for GitHub Actions that checks the claims on each pull request."""

import importlib.metadata
import json
import os
import shlex
import sys
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from verify_claims._targets.building import without_credentials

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


def own_source() -> tuple[str, bool]:
    """What pip needs to install this very verify-claims, and whether another machine can reach it."""
    distribution = importlib.metadata.distribution("verify-claims")
    origin = json.loads(distribution.read_text("direct_url.json") or "null")
    if origin is None:
        return f"verify-claims=={distribution.version}", True
    url = without_credentials(origin["url"])
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{url}@{vcs['commit_id']}", not url.startswith("file:")
    if not url.startswith("file:"):
        return url, True
    path = Path(url2pathname(urlparse(url).path))
    inside = path.is_relative_to(Path.cwd())
    return (f"./{Path(os.path.relpath(path)).as_posix()}" if inside else str(path)), inside
