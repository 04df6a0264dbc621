"""Generate a first claim file: propose claims from the source, and keep only the claims that hold."""

import datetime
import json
import os
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from packaging.requirements import Requirement

from verify_claims._checks.plan import Plan
from verify_claims._checks.session import Session
from verify_claims._claims.parser import read_packs
from verify_claims._claims.planner import make_plan
from verify_claims._errors import InputError, NoVerdict
from verify_claims._files.requirements import with_extras, without_credentials
from verify_claims._history import releases
from verify_claims._naming import slug
from verify_claims._options import Options
from verify_claims._reports.escapes import one_line
from verify_claims._scaffold import modules
from verify_claims._targets.target import Install, Target, adapter_of

SCHEMA = ".schema.json"
_BEHAVIOUR = """\
  - id: nodes-run-in-order
    says: Two nodes in a row each run once, and their updates are appended
    behaviour:
      workflow:
        state:
          log: {default: [], reducer: append}
        nodes:
          a: {set: {log: [a]}}
          b: {set: {log: [b]}}
        edges:
          - START -> a -> b -> END
      expect:
        outcome: completed
        state: {log: [a, b]}
        runs: {a: 1, b: 1}
"""
_MORE = """
  # Add what your documents promise. For example:
  #
  # - id: what-it-accepts
  #   shape: {of: "module:Class", has: [method], accepts: [keyword]}
  # - id: first-example
  #   snippet: |
  #     from module import function
  #     assert function(2) == 4
"""


@dataclass(frozen=True)
class Draft:
    name: str
    install: str
    claims: list[str]
    as_of: datetime.date | None = None
    adapter: str | None = None

    def text(self) -> str:
        dated = f"    as-of: {self.as_of}  # the day of that release; remove it for the newest dependencies\n"
        adapter = f"    adapter: {self.adapter}\n" if self.adapter else ""
        return (
            f"# yaml-language-server: $schema=./{SCHEMA}\n"
            f"title: What {self.name} promises\n"
            f"targets:\n  {self.name}:\n    install: {json.dumps(self.install, ensure_ascii=False)}\n"
            f"{dated if self.as_of else ''}{adapter}\nclaims:\n" + "\n".join(self.claims) + _MORE
        )


def name_of(install: Install) -> str:
    """Return the target's name, which also names the claim file."""
    adapter = adapter_of((install,))
    name = adapter.name if adapter else install.distribution or (install.path.name if install.path else "")
    return slug(name, keep=r"\w.-", strip="-.") or "project"


def draft(install: Install, folder: Path, say: Callable[[str], None]) -> Draft:
    """Draft a claim file for `folder`. Raise NoVerdict if the install fails or no claim holds."""
    is_project = install.path is not None and install.path.is_dir()
    target = Target(name_of(install), (install,), adapter=adapter_of((install,)))
    with Session(Plan([], {}), Options(), say) as session:
        runner = session.runner(target)
        environment, adapter = runner.environment, runner.facts().adapter
        pinned = _pinned(install, environment.packages)
        # An old release may not import with today's dependencies.
        from_index = install.runtime == "python" and not install.path and "://" not in pinned
        release = releases.lowest(session.builder, pinned) if from_index else None
    if install.path and is_project:
        found = modules.find_in_project(install.path, install.distribution)
    else:
        found = modules.find_in_package(environment, install.distribution or "")
    claims = [_import_claim(name, modules.exported(source)) for name, source in found.items()]
    if not (claims := claims + [_BEHAVIOUR] * bool(adapter)):
        raise InputError(
            f"no module of {target.name} was found. Name a package, or write a claim file yourself."
        )
    proposed = Draft(target.name, pinned, claims, release.date if release else None)
    if target.adapter is None:  # included packs match targets by adapter, before any install
        proposed = replace(proposed, adapter=adapter)
    holding = _claims_that_hold(proposed, say)
    if (public := without_credentials(pinned)) != pinned:
        say("left out the URL's credentials, as the file is to be committed. Give them to uv in a .netrc")
    return replace(proposed, install=_relative(install, folder) or public, claims=holding)


def _import_claim(module: str, names: list[str]) -> str:
    listed = "".join(f"      - {module}:{name}\n" for name in names) or f"      - {module}\n"
    what = f"The public names of {module}" if names else module
    return (
        f"  - id: {module.replace('.', '-')}-imports\n    says: {what} can be imported\n    import:\n{listed}"
    )


def _pinned(install: Install, packages: dict[str, str]) -> str:
    """Return the requirement pinned to a version, so that a new release cannot change what is claimed."""
    version = packages.get(install.distribution or "")
    if install.path or version is None or install.runtime != "python":
        return install.text if install.runtime == "python" else f"npm:{install.distribution}@{version}"
    requirement = Requirement(install.text)
    return (
        install.text if requirement.url else f"{with_extras(requirement.name, requirement.extras)}=={version}"
    )


def _relative(install: Install, folder: Path) -> str | None:
    if install.path is None:
        return None
    path = Path(os.path.relpath(install.path, folder.resolve())).as_posix()
    return (path if path.startswith(".") else f"./{path}") + install.text.removeprefix(str(install.path))


def _claims_that_hold(proposed: Draft, say: Callable[[str], None]) -> list[str]:
    with tempfile.TemporaryDirectory(prefix="verify-claims-") as scratch:
        file = Path(scratch, "draft.claims.yaml")
        file.write_text(proposed.text(), encoding="utf-8")
        plan = make_plan(read_packs([str(file)], Path.cwd()), Options())
        with Session(plan, Options(), say) as session:
            results = session.run()
    if not results.complete:
        raise KeyboardInterrupt
    for result in results.results:
        if result.status != "holds":
            say(f"left out {result.claim} ({result.status}): {one_line(result.summary)}")
    pairs = zip(proposed.claims, results.results, strict=True)
    if holding := [claim for claim, result in pairs if result.status == "holds"]:
        return holding
    raise NoVerdict(f"none of the claims that were tried holds for {proposed.name}")
