"""The lines that pin what a reproducer ran on: a PEP 723 block, or the command for npm."""

import json
import os
from pathlib import Path
from urllib.parse import urlparse

from packaging.utils import canonicalize_name

from verify_claims._files.requirements import as_requirement, with_extras, without_credentials
from verify_claims._results import TargetFacts
from verify_claims._targets import npm
from verify_claims._targets.environment import Environment
from verify_claims._targets.target import Target


def header(target: Target, environment: Environment, facts: TargetFacts) -> str:
    if environment.node:
        return _write_npm_header(target, environment)
    # A local project is left out: on an index, its name would be a stranger's package.
    local = {item.text: item.distribution or item.path.name for item in target.install if item.path}
    asked = [text for text in environment.requirements if text not in local]
    settings = [f'exclude-newer = "{target.as_of}T23:59:59Z"'] if target.as_of else []
    of_app = _list_app_pins(environment) if (target.project or local) and not target.interpreter else []
    pinned: dict[str, str] = {}
    for text in filter(None, [*asked, facts.distribution, *target.pins, *(of_app or [])]):
        if (pin := pin_requirement(text, environment.packages)) is not None and pin[0] not in local.values():
            pinned.setdefault(*pin)
    if of_app:  # every version is pinned, some past the date, and another package may forbid the target's
        forced = [pinned[name] for item in target.install if (name := item.distribution) in pinned]
        settings = [f"override-dependencies = {json.dumps(forced)}"]
    elif of_app is None:  # the default index may have strangers' packages of the same names
        settings = ["no-index = true"]
    lines = [
        "/// script",
        f'requires-python = ">={".".join(environment.python.split(".")[:2])}"',
        f"dependencies = {json.dumps(list(pinned.values()))}",
        *(["[tool.uv]", *settings] if settings else []),
        "///",
    ]
    if target.interpreter:
        lines.append("Seen in an existing environment. If the pins above fall short, use its interpreter.")
    elif of_app is None:
        lines.append("The app has an index of its own, so uv is to install nothing. Use its interpreter.")
    elif names := ", ".join(local.values()):
        lines.append(f"{names} came from local files, not from an index. Give uv `--with PATH` for it.")
    return "".join(f"# {line}\n" for line in lines)


def own_header() -> str:
    """Return the PEP 723 block of a script that needs this very verify-claims."""
    import importlib.metadata

    source, _ = own_source()
    if is_path := source.startswith("./") or Path(source).is_absolute():
        source = Path(source).resolve().as_uri()
    requirement = source if source.startswith("verify-claims==") else f"verify-claims @ {source}"
    lines = [
        "/// script",
        f'requires-python = "{importlib.metadata.metadata("verify-claims")["Requires-Python"]}"',
        f"dependencies = {json.dumps([requirement])}",
        "///",
    ]
    if is_path or "+file:" in source:
        lines.append("verify-claims came from local files. On another machine, put a git URL or a wheel in")
        lines.append("their place above, or run this script with a Python that has verify-claims installed.")
    return "".join(f"# {line}\n" for line in lines)


def own_source() -> tuple[str, bool]:
    """Return what pip needs to install this very verify-claims, and whether another machine can reach it."""
    import importlib.metadata  # both are slow to import, and most runs never get here
    from urllib.request import url2pathname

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


def _list_app_pins(environment: Environment) -> list[str] | None:
    from verify_claims._installer.project_install import installed

    lines = installed(environment)
    return None if lines is None else [without_credentials(line) for line in lines]


def npm_arguments(target: Target, environment: Environment) -> list[str]:
    """Return the arguments of `npm install` that build the same environment."""
    names = dict.fromkeys(npm.read_spec(text)[0] for text in (*environment.requirements, *target.pins))
    words = [f"{name}@{environment.packages[name]}" for name in names if name in environment.packages]
    return [*words, f"--before={target.as_of}T23:59:59Z"] if target.as_of else words


def _write_npm_header(target: Target, environment: Environment) -> str:
    install = " ".join(["npm install", *npm_arguments(target, environment)])
    return f"// Seen on {environment.runtime}. Run this file with node, after:\n// {install}\n"


def pin_requirement(text: str, packages: dict[str, str]) -> tuple[str, str] | None:
    """Return the distribution's name and its requirement at the installed version, or None if absent."""
    if (requirement := as_requirement(text)) is None:  # a bare URL
        return text, text
    name = canonicalize_name(requirement.name)
    if name not in packages:
        return None
    return name, text if requirement.url else f"{with_extras(name, requirement.extras)}=={packages[name]}"
