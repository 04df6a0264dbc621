"""A small package and claims about it, for the tests of what a CI job uses. Nothing is installed."""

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
