"""An adapter: a folder with `adapter.yaml`, templates and, optionally, a driver."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from packaging.utils import canonicalize_name
from packaging.version import Version
from pydantic import Field, field_validator

from verify_claims._errors import NoVerdict, Unsupported, suggest
from verify_claims._files.document import read_document
from verify_claims._files.schema import FileModel, Text, Texts, validate
from verify_claims._workflows.features import FEATURES, PASSIVE, POSTGRES

MANIFEST = "adapter.yaml"
Runtime = Literal["python", "node"]


def package_name(name: str, runtime: Runtime) -> str:
    """Normalise a package name as an environment lists it. In npm, `a.b` and `a-b` are different."""
    return canonicalize_name(name) if runtime == "python" else name


class Extras(FileModel):
    """Requirements to install and modules to preload, only when they are needed."""

    install: Texts = Field(default_factory=list)
    preload: Texts = Field(default_factory=list)


class ModelClient(Extras):
    """`client` is `module:function`; the function takes the model's settings and returns `ask(prompt)`."""

    client: Text


class Manifest(Extras):
    title: Text
    distribution: Text
    renamed_in: Text | None = None
    """The first release under `distribution`, where earlier ones were published under the adapter's name."""
    runtime: Runtime = "python"
    tracker: Text | None = None
    app_file: Text | None = None
    """The JSON file in which an app lists its `graphs` and `dependencies` for the framework's own tools."""
    env: dict[str, Text] = Field(default_factory=dict)
    """Environment variables to set in every worker, to turn telemetry off."""
    nodes: Literal["sync", "async"] = "sync"
    """Whether nodes are sync or async by default, as the framework's users would write them."""
    bookkeeping: Text | None = None
    """A pattern for the keys that the framework adds to the state."""
    control_flow: Texts = Field(default_factory=list)
    """The exception classes by which the framework pauses or jumps."""
    has: Texts = Field(default_factory=list)
    lacks: dict[str, Text] = Field(default_factory=dict)
    lacks_the_rest: Text | None = None
    """The reason to give for every unlisted feature, for a framework that has few features."""
    carried: dict[str, Text] = Field(default_factory=dict)
    """Features that the framework lacks and the generated code emulates, each with the reason."""
    idiomatic: Texts = Field(default_factory=list)
    """Carried features that are written as the framework's docs teach, so that the framework itself still
    answers a question which uses one and is not about it."""
    since: dict[str, Text] = Field(default_factory=dict)
    docs: dict[str, Text] = Field(default_factory=dict)
    """For each feature, the page that shows the idiom which the templates follow."""
    needs: dict[str, Extras] = Field(default_factory=dict)
    models: dict[str, ModelClient] = Field(default_factory=dict)

    @field_validator("bookkeeping")
    @classmethod
    def _is_pattern(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except re.error as error:
            raise ValueError(f'"bookkeeping" is not a regular expression: {error}.') from None
        return pattern

    @field_validator("since")
    @classmethod
    def _are_versions(cls, since: dict[str, str]) -> dict[str, str]:
        for version in since.values():
            Version(version)
        return since


@dataclass(frozen=True, eq=False)
class Adapter:
    name: str
    folder: Path
    manifest: Manifest

    @property
    def distribution(self) -> str:
        return package_name(self.manifest.distribution, self.manifest.runtime)

    @property
    def requirement(self) -> str:
        """Return the requirement that installs the framework's latest release."""
        return self.distribution if self.manifest.runtime == "python" else f"npm:{self.distribution}"

    @property
    def driver(self) -> Path | None:
        path = self.folder / ("driver.py" if self.manifest.runtime == "python" else "driver.mjs")
        return path if path.is_file() else None

    @property
    def offered(self) -> set[str]:
        """Return the features for which the adapter's templates generate source."""
        return {*self.manifest.has, *self.manifest.carried, *self.manifest.since}

    def emulated(self, features: Iterable[str]) -> list[str]:
        """Describe the emulated features that decide which nodes run."""
        emulated = self.manifest.carried.keys() - PASSIVE
        return [FEATURES[name] for name in features if name in emulated]

    def require_built_in(self, features: Iterable[str]) -> None:
        """Raise Unsupported if the framework lacks any of `features`, emulated or not."""
        for feature in features:
            if why := self.manifest.lacks.get(feature) or self.manifest.carried.get(feature):
                raise Unsupported(why.removesuffix("."))

    def extras(self, features: Iterable[str]) -> list[Extras]:
        needs = self.manifest.needs
        return [self.manifest, *(needs[feature] for feature in features if feature in needs)]

    def version(self, packages: Mapping[str, str]) -> str | None:
        """Return the framework's version, dropping an npm pre-release suffix, which PEP 440 cannot order."""
        return packages.get(self.distribution, "").partition("-")[0] or None

    def offers(self, feature: str, packages: Mapping[str, str]) -> bool:
        """Return whether the framework has the feature. Raise NoVerdict if the manifest does not list it."""
        try:
            self.require([feature], packages)
        except Unsupported:
            return False
        return True

    def require_apps(self, packages: Mapping[str, str]) -> None:
        """Raise Unsupported if the installed framework is too old for running a user's app."""
        title, version, oldest = (
            self.manifest.title,
            self.version(packages),
            self.manifest.since.get("own-graph"),
        )
        if version and oldest and Version(version) < Version(oldest):
            raise Unsupported(
                f"{title} {version} is too old to run an app on. The oldest that works is {oldest}"
            )

    def require(self, features: list[str], packages: Mapping[str, str]) -> None:
        """Raise Unsupported if the installed framework lacks any of `features`."""
        manifest, version = self.manifest, self.version(packages)
        for feature in features:
            if feature in manifest.lacks:
                raise Unsupported(manifest.lacks[feature])
            if version and feature in manifest.since and Version(version) < Version(manifest.since[feature]):
                raise Unsupported(
                    f"{manifest.title} has {FEATURES[feature]} from {manifest.since[feature]} on"
                )
        for feature in features:
            if feature not in self.offered and manifest.lacks_the_rest:
                raise Unsupported(f"this needs {FEATURES[feature]}. {manifest.lacks_the_rest}")
            if feature not in self.offered:
                raise NoVerdict(f'the adapter {self.name} does not list "{feature}" in its manifest')


def read_adapter(folder: Path, name: str) -> Adapter:
    document = read_document(folder / MANIFEST)
    manifest = validate(Manifest, document)
    for section in ("has", "lacks", "carried", "idiomatic", "since", "docs", "needs"):
        for index, feature in enumerate(getattr(manifest, section)):
            if feature not in FEATURES and (section, feature) != ("needs", POSTGRES):
                message = f'unknown feature "{feature}".{suggest(feature, FEATURES)}'
                raise document.error(message, section, index if section in ("has", "idiomatic") else feature)
    return Adapter(name, folder, manifest)
