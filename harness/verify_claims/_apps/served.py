"""The framework that an app's settings file stands for, where no target names one."""

from dataclasses import replace
from pathlib import Path

from verify_claims._adapters import registry
from verify_claims._adapters.manifest import Adapter
from verify_claims._files.requirements import name_in
from verify_claims._projects.project import Project


def served_by(folder: Path) -> Adapter | None:
    adapters = registry.bundled().values()
    return next(
        (one for one in adapters if (name := one.manifest.app_file) and (folder / name).is_file()), None
    )


def with_framework(project: Project | None) -> Project | None:
    """Return the project with that framework, which a server supplies even if the app does not ask for it."""
    if project is None or project.exported or (adapter := served_by(project.folder)) is None:
        return project
    if adapter.distribution in map(name_in, project.requirements):
        return project
    return replace(project, requirements=(*project.requirements, adapter.distribution))
