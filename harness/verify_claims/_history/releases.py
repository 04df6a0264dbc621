"""A package's releases and their dates, as the installer sees them.

uv has no command that lists versions, so this repeatedly asks it to resolve the lowest release above
the previous one. That downloads no package, and obeys the user's indexes and credentials.
"""

import datetime
import sys
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from verify_claims._errors import InputError, NoVerdict
from verify_claims._installer.builder import Builder

# With no platform and a Python of the far future, uv also lists the releases that will not install
# here. A range that contains such releases must not be reported as two adjacent releases.
_EVERYWHERE = ("--universal", "--python-version=3.99", f"--python={sys.executable}")


@dataclass(frozen=True)
class Release:
    version: str
    date: datetime.date | None
    """None if the index gives no upload time."""


def between(builder: Builder, package: str, first: Version, last: Version, *, pre: bool) -> list[Release]:
    """Return the releases from `first` to `last` inclusive. Raise NoVerdict if the index cannot be read."""
    start, end = (_require_release(builder, package, *pair) for pair in (("--from", first), ("--to", last)))
    found = [start]
    while True:
        above = f"{package}>={found[-1].version},!={found[-1].version},<={last}"
        release = lowest(builder, above)
        if release is None or Version(release.version) >= last:
            return [start, *(r for r in found[1:] if pre or not Version(r.version).is_prerelease), end]
        found.append(release)


def _require_release(builder: Builder, package: str, flag: str, version: Version) -> Release:
    if release := lowest(builder, f"{package}=={version}"):
        return release
    near = lowest(builder, f"{package}>={version}") or lowest(builder, package, resolution="highest")
    if near is None:
        raise InputError(
            f'--package: the installer finds no release of "{package}". Check the name and the index.'
        )
    raise InputError(f'{flag}: {package} has no release {version}. Did you mean "{near.version}"?')


def lowest(builder: Builder, requirement: str, resolution: str = "lowest") -> Release | None:
    with tempfile.TemporaryDirectory(prefix="verify-claims-") as folder:
        wanted = Path(folder, "requirements.in")
        wanted.write_text(requirement, encoding="utf-8")
        options = ["--no-deps", "--prerelease=allow", f"--resolution={resolution}", "--format=pylock.toml"]
        try:
            lock = builder.ask_uv("pip", "compile", str(wanted), *options, *_EVERYWHERE, folder=Path(folder))
        except NoVerdict as error:
            if "No solution found" in str(error):
                return None
            why = str(error).removeprefix("the install failed: ")
            raise NoVerdict(f"the releases could not be listed: {why}") from None
    (package,) = tomllib.loads(lock)["packages"]
    files = package.get("wheels") or [package.get("sdist", {})]
    times = [file["upload-time"] for file in files if "upload-time" in file]
    return Release(package["version"], max(times).date() if times else None)
