"""A script that enters macOS's sandbox through nono, and then becomes the program: `seatbelt.py PLAN`."""

import json
import os
import sys
from pathlib import Path
from typing import Any


def main(plan: dict[str, Any]) -> None:
    import nono_py

    capabilities = nono_py.CapabilitySet()
    modes = {"readable": nono_py.AccessMode.READ, "writable": nono_py.AccessMode.READ_WRITE}
    for key, mode in modes.items():
        for path in filter(Path.exists, map(Path, plan[key])):
            (capabilities.allow_path if path.is_dir() else capabilities.allow_file)(str(path), mode)
    if plan["allow"] is not None:
        capabilities.block_network()
    for host, _, port in (address.rpartition(":") for address in plan["allow"] or ()):
        if host in ("localhost", "127.0.0.1", "[::1]"):
            capabilities.allow_localhost_port(int(port))
        else:  # a rule of Seatbelt can name no other host than localhost
            capabilities.platform_rule(f'(allow network-outbound (remote tcp "*:{int(port)}"))')
            capabilities.platform_rule('(allow network-outbound (path "/private/var/run/mDNSResponder"))')
    os.get_exec_path()  # execvp imports a module through this, and the host's Python is about to be hidden
    nono_py.apply(capabilities)
    os.execvp(plan["command"][0], plan["command"])


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
