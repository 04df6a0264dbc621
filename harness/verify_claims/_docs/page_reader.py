"""Finds the files of a `docs` claim, and reads each file according to its format."""

import contextlib
import fnmatch
import glob
import io
import os
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path

from verify_claims._docs import markdown, notebooks, rest
from verify_claims._docs.page import Page, Problem, Snippet, number_lines
from verify_claims._errors import InputError, suggest
from verify_claims._files.text import read_text

_REST = (".rst", ".rest")
_SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".ipynb", ".py", *_REST)
_SKIPPED = ("node_modules", "__pycache__", "site-packages", "_build")


def files_at(pattern: str, base: Path) -> list[Path]:
    """Return the named file, the pages in the named folder, or the pages that a glob matches."""
    path = base / os.path.expanduser(pattern)  # noqa: PTH111 (pathlib's raises for an unknown user)
    if os.path.isfile(path):  # noqa: PTH113 (and for a name that is too long)
        return [path]
    if os.path.isdir(path):  # noqa: PTH112
        if found := list(_pages_in(path)):
            return found
        raise InputError(f'the folder "{pattern}" contains no page. Pages end in {", ".join(_SUFFIXES)}.')
    if not glob.has_magic(pattern):
        siblings = []
        with contextlib.suppress(OSError):
            siblings = [str(Path(pattern).with_name(other.name)) for other in path.parent.iterdir()]
        advice = suggest(pattern, siblings)
        raise InputError(f'"{pattern}" does not exist.{advice if advice.endswith("?") else ""}')
    matches = [base / name for name in sorted(glob.glob(pattern, root_dir=base, recursive=True))]  # noqa: PTH207
    named = Path(pattern).suffix.lower() in (".txt", *_SUFFIXES)
    found = [file for match in matches for file in (_pages_in(match) if match.is_dir() else [match])]
    if found := [file for file in found if named or file.suffix.lower() in _SUFFIXES]:
        return found
    raise InputError(f'"{pattern}" matches no page. To look in folders too, write it as in "docs/**/*.md".')


def _pages_in(folder: Path) -> Iterator[Path]:
    """Yield the pages in a folder, and any subfolder that cannot be listed, to report it as unreadable."""
    errors: list[OSError] = []
    for root, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(name for name in folders if _is_searched(Path(root, name)))
        visible = (Path(root, name) for name in sorted(names) if name[0] != ".")
        yield from (file for file in visible if file.suffix.lower() in _SUFFIXES)
    yield from (Path(error.filename) for error in errors)


def _is_searched(folder: Path) -> bool:
    """Return whether to search the folder: it is not hidden, an environment or verify-claims output."""
    marks = (folder / name for name in ("pyvenv.cfg", ".verify-claims-files"))
    return folder.name[0] != "." and folder.name not in _SKIPPED and not any(map(os.path.exists, marks))


def without(files: Iterable[Path], patterns: Iterable[str], base: Path) -> list[Path]:
    """Deduplicate the files, and drop those whose relative path, folder or name matches a pattern."""
    wanted = [os.path.normpath(os.path.relpath(base / pattern, base)) for pattern in patterns]

    def excluded(file: Path) -> bool:
        relative = Path(os.path.relpath(file, base))
        names = [*map(str, (relative, *relative.parents[:-1])), file.name]
        return any(fnmatch.filter(names, pattern) for pattern in wanted)

    return list({os.path.realpath(file): file for file in files if not excluded(file)}.values())


def read_page(file: Path) -> Page:
    """Read a page. Record a read error in `Page.problems` instead of raising it."""
    page = Page(file)
    try:
        if file.exists() and not file.is_file() and not file.is_dir():
            raise InputError("is not a regular file.")
        read_into(page, _program_text(file) if page.is_program else read_text(file))
    except InputError as error:
        return Page(file, [], [Problem(file, error.place.line if error.place else None, error.message)], True)
    return page


def _program_text(file: Path) -> str:
    try:
        return read_text(file)
    except InputError:
        with contextlib.suppress(OSError, SyntaxError, UnicodeError), file.open("rb") as stream:
            encoding, _ = tokenize.detect_encoding(stream.readline)
            if not encoding.startswith("utf-8"):  # the file declares another encoding
                return io.TextIOWrapper(file.open("rb"), encoding).read()
        raise


def read_into(page: Page, text: str) -> None:
    if "\0" in text:
        raise InputError("is not a text file.")
    suffix, lines = page.file.suffix.lower(), number_lines(text, page.file)
    if suffix == ".ipynb":
        notebooks.read(text, page)
    elif page.is_program:
        page.snippets += [Snippet(lines, (lines[0], lines[-1]))] if text.strip() else []
    elif page.file.name in ("METADATA", "PKG-INFO"):
        headers = text.partition("\n\n")[0]
        is_markdown = "description-content-type: text/markdown" in headers.lower() or "\n```" in text
        (markdown if is_markdown else rest).read(lines[headers.count("\n") + 1 :], page)
    elif suffix in _REST or (suffix == ".txt" and "```" not in text):
        rest.read(lines, page)
    else:
        markdown.read(lines, page)
