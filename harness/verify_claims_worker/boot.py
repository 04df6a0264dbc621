"""The script that a target's interpreter runs: `boot.py ADAPTERS serve` or `… once JOB_FOLDER`."""

import importlib.util
import sys
from pathlib import Path


def _load(folder: Path) -> None:
    """Import a package by path, so that the rest of the host's site-packages stays invisible."""
    spec = importlib.util.spec_from_file_location(folder.name, folder / "__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules[folder.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


def main() -> None:
    adapters, mode, *rest = sys.argv[1:]
    del sys.argv[1:], sys.path[0]
    _load(Path(__file__).parent)
    _load(Path(adapters))

    from verify_claims_worker import guard, job, server

    guard.install()
    if mode == "serve":
        server.serve()
    else:
        job.run(Path(rest[0]))


if __name__ == "__main__":
    main()
