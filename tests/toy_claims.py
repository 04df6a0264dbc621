"""A small package and claims about it, for the tests of what a CI job uses. Nothing is installed."""

import base64
import hashlib
import zipfile

from support import toy_environment, write

CLAIMS = """
    title: Toy
    targets:
      toy: {python: .env}
    claims:
      - id: present
        import: toy:here
      - id: absent
        says: It has <both> & more
        import: [toy:gone, toy:lost]
      - id: by-eye
        manual: nobody can tell
    """


def project(folder, claims=CLAIMS, name="toy.claims.yaml"):
    """The claims are `holds`, `refuted` twice at line 7, and `unchecked`."""
    toy_environment(folder / ".env", {"toy.py": "here = 1"})
    write(folder, {name: claims})
    return folder


def define(folder, *names):
    """Makes these the package's names."""
    (source,) = (folder / ".env").glob("lib/*/site-packages/toy.py")
    source.write_text("".join(f"{name} = 1\n" for name in names))
    for compiled in source.parent.glob("__pycache__/toy.*"):
        compiled.unlink()


def wheel(folder, name, version, source, metadata="", module=None):
    """A distribution of one module, which installs with no build."""
    file, info = folder / f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(f"{module or name}.py", source)
        archive.writestr(
            f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}"
        )
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        digest = base64.urlsafe_b64encode(hashlib.sha256(source.encode()).digest()).decode().rstrip("=")
        archive.writestr(f"{info}/RECORD", f"{module or name}.py,sha256={digest},\n")
    return file
