"""An app's settings file, such as langgraph.json. Each of its keys is applied or refused."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from verify_claims._adapters import registry
from verify_claims._apps.environment import DUMMY, as_text
from verify_claims._apps.secrets import looks_secret
from verify_claims._errors import suggest
from verify_claims._files.document import Document, read_document
from verify_claims._files.toml import distribution_of, read_toml, table
from verify_claims._projects.origins import members
from verify_claims._projects.project import Project, read_project

_APPLIED = "graphs dependencies source env python_version pip_config_file dockerfile_lines store checkpointer"
# These keys set up the server and its image. A run calls the graph itself.
_FOR_DEPLOYMENT = """$schema _INTERNAL_docker_tag api_version auth base_image encryption http image_distro
    keep_pkg_tools node_version pip_installer priority ui ui_config webhooks"""
# The scratch stores take the place of a `path` or a `backend`, and a `ttl` is longer than a run.
_KNOWN = {
    (): [*_APPLIED.split(), *_FOR_DEPLOYMENT.split()],
    ("store",): ["index", "ttl", "path", "backend"],
    ("checkpointer",): ["serde", "ttl", "path", "backend"],
    ("checkpointer", "serde"): ["allowed_json_modules", "allowed_msgpack_modules", "pickle_fallback"],
    ("source",): ["kind", "root", "package"],
}
_INSTALLS = re.compile(
    r"\b(pip3?|uv|poetry|pdm) +(\S+ +)*?(install|add|sync|config)\b|\b(PIP|UV)_\w*(INDEX|LINKS)"
)


@dataclass(frozen=True)
class Settings:
    document: Document

    @property
    def data(self) -> dict[str, Any]:
        return table(self.document.data)

    @property
    def graphs(self) -> dict[str, Any]:
        return table(self.data, "graphs")

    @property
    def env_file(self) -> str | None:
        return Path(name).name if isinstance(name := self.data.get("env"), str) else None

    @property
    def _folder(self) -> Path:
        return self.document.path.parent

    def check(self) -> None:
        """Refuse each key that is unknown, or that a run cannot apply."""
        data, error = self.data, self.document.error
        for keys, known in _KNOWN.items():
            for key in (key for key in table(data, *keys) if key not in known):
                raise error(f'unknown key "{key}".{suggest(key, known)}', *keys, key)
        for key, entry in self.graphs.items():
            for unknown in sorted(set(table(entry)) - {"path", "description"}):
                raise error(f'"{unknown}" cannot be applied to a graph. Remove it.', "graphs", key, unknown)
        if (index := table(data, "store").get("index")) and not isinstance(table(index).get("embed"), str):
            raise error(
                '"store.index" needs "embed": a model, or a function as in "./app.py:embed".',
                "store",
                "index",
            )
        for number, line in enumerate(self._texts("dockerfile_lines")):
            if _INSTALLS.search(line):
                advice = 'Name the packages under "dependencies", and an index in "pip_config_file".'
                raise error(
                    f"this line chooses packages, and is not run. {advice}", "dockerfile_lines", number
                )

    def env(self) -> dict[str, str]:
        """Return the variables that the file sets, with dummies in place of secrets."""
        given = self.data.get("env")
        if not isinstance(given, dict | str | None):
            raise self.document.error('"env" must be the name of a file, or a mapping of variables.', "env")
        values = dict(self._image_env())
        for name, value in table(given).items():
            if isinstance(value, dict | list) or not re.fullmatch(r"[^=\0]+", name) or "\0" in str(value):
                raise self.document.error(f'the variable "{name}" needs a text as its value.', "env", name)
            values[name] = as_text(value)
        telemetry = {name for adapter in registry.bundled().values() for name in adapter.manifest.env}
        return {
            name: DUMMY if looks_secret(name, value) else value
            for name, value in values.items()
            if name not in telemetry
        }

    def dependencies(self) -> list[str]:
        source, listed = table(self.data, "source"), self._texts("dependencies")
        if not source:
            return listed
        root, package = (self._folder / str(source.get("root", "."))).resolve(), source.get("package")
        if source.get("kind") != "uv" or not (root / "uv.lock").is_file():
            raise self.document.error('"source" needs "kind": "uv", and a "root" with a uv.lock.', "source")
        folders = [root, *members(root)]
        if package:
            wanted = distribution_of({"project": {"name": package}})
            folders = [one for one in folders if distribution_of(read_toml(one / "pyproject.toml")) == wanted]
            if not folders:
                raise self.document.error(f'the workspace has no package "{package}".', "source", "package")
        around = [folder for folder in folders if self._folder.is_relative_to(folder)]
        return [*listed, str(max(around, key=lambda folder: len(folder.parts), default=folders[0]))]

    def project(self, folder: Path | None) -> Project | None:
        """Return the app in `folder`. With no folder nothing is installed, and only the Python applies."""
        data, project = self.data, None
        if folder:
            pip_config = self._folder / str(name) if (name := data.get("pip_config_file")) else None
            project = read_project(folder, self.dependencies(), pip_config)
        if not (written := as_text(data.get("python_version"))):
            return project
        if (version := re.fullmatch(r"(\d+\.\d+)(-\w+)?", written)) is None:
            raise self.document.error('write "python_version" as in "3.12".', "python_version")
        return replace(project or Project(self._folder), python=f"=={version[1]}.*")

    def _texts(self, key: str) -> list[str]:
        if not isinstance(listed := self.data.get(key) or [], list):
            raise self.document.error(f'"{key}" must be a list.', key)
        return [str(item) for item in listed]

    def _image_env(self) -> Iterator[tuple[str, str]]:
        for number, line in enumerate(self._texts("dockerfile_lines")):
            for text in re.findall(r"(?im)^\s*ENV\s+(.*)", line.replace("\\\n", " ")):
                try:
                    first, *rest = words = shlex.split(text)
                    pairs = (
                        [word.split("=", 1) for word in words] if "=" in first else [[first, " ".join(rest)]]
                    )
                    # A search path names folders of the image.
                    values = {
                        name: value
                        for name, value in pairs
                        if not re.fullmatch(r"(LD_\w+|PYTHON)?PATH", name)
                    }
                except ValueError:
                    values = None
                if values is None or any("$" in value for value in values.values()):
                    message = 'this ENV line cannot be applied. Give its variables under "env".'
                    raise self.document.error(message, "dockerfile_lines", number)
                yield from values.items()


def read_settings(folder: Path) -> Settings | None:
    names = (adapter.manifest.app_file for adapter in registry.bundled().values())
    found = [folder / name for name in names if name and (folder / name).is_file()]
    if not found:
        return None
    document = read_document(found[0])
    if not isinstance(document.data, dict) or not isinstance(document.data.get("graphs", {}), dict):
        raise document.error('"graphs" must be a mapping, as in {"agent": "agent.py:graph"}.', "graphs")
    return Settings(document)
