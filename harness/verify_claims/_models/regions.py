"""The endpoint of an OCI region. A job asks the SDK for it, because the host may not import the SDK."""

import json
import os
from pathlib import Path

from verify_claims._errors import NoVerdict
from verify_claims._files.text import read_text
from verify_claims._results import Failure
from verify_claims._running.job import Job
from verify_claims._running.worker import Worker

# Where the SDK learns of regions that its release does not list.
_VARIABLES = ("OCI_REGION_METADATA", "OCI_DEFAULT_REALM")
_FILE = Path("~/.oci/regions-config.json")


def locate(region: str, worker: Worker) -> dict[str, str]:
    """Return the region's full name and its endpoint, as settings. The job has no network access."""
    file = _FILE.expanduser()
    arguments = (region, read_text(file) if file.is_file() else None)
    payload = {
        "setup": "import json\nfrom verify_claims_adapters.models.oci import locate",
        "code": f"print(json.dumps(locate{arguments!r}))",
        "echo": False,
        "capture": True,
    }
    env = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
    try:
        facts = worker.run(Job("snippet", payload, env=env)).answer()
        if facts["raised"]:
            raise NoVerdict(Failure(**facts["raised"]).message)
    except NoVerdict as error:
        raise NoVerdict(
            f'the oci SDK gave no endpoint for the region "{region}": {error}. '
            "Set OCI_REGION, as in us-chicago-1, or OCI_ENDPOINT."
        ) from None
    settings: dict[str, str] = json.loads(facts["printed"])
    return settings
