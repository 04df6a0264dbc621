"""Inlines the functions that nodes call on a Node target, from the .mjs file beside each Python file."""

import re
from pathlib import Path

from verify_claims._errors import NoVerdict, Unsupported, shown
from verify_claims._files.text import read_text
from verify_claims._programs.code import Identifiers
from verify_claims._programs.nodes import Callee
from verify_claims._workflows.workflow import Workflow

_EXPORT = re.compile(r"^export ((?:async )?function\s*\*?\s*|const |let |class )([\w$]+)", re.MULTILINE)
_IMPORT = re.compile(r"""^import\s+(?:([^"';]+?)\s+from\s+)?(["'])([^"']+)\2;?""", re.MULTILINE)


class Callees:
    """Inlines each file in its own scope, so that the program is standalone and no names clash."""

    def __init__(self) -> None:
        self._names = Identifiers()
        self._files: dict[Path, tuple[str, str]] = {}

    def callee(self, workflow: Workflow, call: str) -> Callee:
        python, name = workflow.function(call)
        path = python.with_suffix(".mjs").resolve()
        if not path.is_file():
            raise Unsupported(f"a node calls {python.name}, and Node needs a {path.name} beside it")
        if path not in self._files:
            self._files[path] = self._names.new("file", path.stem), read_text(path)
        scope, text = self._files[path]
        if name not in _exports(text):
            raise NoVerdict(f'{shown(path)} has no "export function {name}". Add it.')
        return Callee(
            f"{scope}.{name}", True, *(bool(re.search(rf"\b{use}\b", text)) for use in ("ask", "emit"))
        )

    def source(self) -> str:
        return "\n\n".join(_scoped(path, *file) for path, file in self._files.items())


def _exports(text: str) -> list[str]:
    return [found[2] for found in _EXPORT.finditer(text)]


def _scoped(path: Path, scope: str, text: str) -> str:
    def awaited(statement: re.Match[str]) -> str:
        names, quote, module = statement.groups("")
        if module.startswith((".", "/")):
            raise NoVerdict(f'{shown(path)} imports "{module}". It may import packages only.')
        return "".join(f"const {one} = await import({quote}{module}{quote});" for one in _patterns(names))

    body = _IMPORT.sub(awaited, _EXPORT.sub(r"\1\2", text)).strip()
    # Do not indent the body: that would change the text of a template literal.
    return (
        f"const {scope} = await (async () => {{\n{body}\n\nreturn {{ {', '.join(_exports(text))} }};\n}})();"
    )


def _patterns(names: str) -> list[str]:
    """Return what `import NAMES from …` binds, as destructuring patterns for `const`."""
    default = re.match(r"[\w$]+", names)
    whole = re.search(r"\*\s*as\s+([\w$]+)", names)
    listed = re.search(r"\{.*\}", names, re.DOTALL)
    patterns = [
        default and f"{{ default: {default[0]} }}",
        whole and whole[1],
        listed and re.sub(r"\s+as\s+", ": ", listed[0]),
    ]
    return [pattern for pattern in patterns if pattern] or ["{}"]
