"""The statements in which two versions of an app differ."""

import ast
import difflib
import filecmp
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from verify_claims._search.source import Code, Statement

Line = tuple[str, int]
"""A file, and the first line of a statement in it."""


@dataclass
class Changes:
    added: set[Line] = field(default_factory=set)
    """The target's new and changed statements, and those that use a changed constant or data file."""
    removed: set[Line] = field(default_factory=set)
    """The reference's statements that nothing took the place of."""
    gaps: set[Line] = field(default_factory=set)
    """The target's statements that come just before removed ones."""
    edited: set[Line] = field(default_factory=set)
    """The part of `added` whose own text is new."""
    before: dict[Line, Line] = field(default_factory=dict)
    """For a statement of the target: the reference's statement that it equals or replaces."""
    origin: dict[Line, Line] = field(default_factory=dict)
    """For a statement that uses a changed constant: where the constant is set."""


def find_changes(reference: Code, target: Code, pairs: Collection[tuple[str, str]]) -> Changes:
    """Compare each pair of a reference's file and a target's file. A file may be missing on one side."""
    changes = Changes()
    removed: dict[Line, Statement] = {}
    added: dict[Line, Statement] = {}
    for old_file, new_file in pairs:
        old, new = reference.statements(old_file), target.statements(new_file)
        matcher = difflib.SequenceMatcher(None, _forms(old), _forms(new), autojunk=False)
        for tag, i, j, k, m in matcher.get_opcodes():
            for one, two in zip(old[i:j], new[k:m], strict=False):
                changes.before[new_file, two.line] = old_file, one.line
            if j - i > m - k and m:
                changes.gaps.add((new_file, new[m - 1].line))
            if tag != "equal":
                added |= {(new_file, one.line): one for one in new[k:m]}
                removed |= {(old_file, one.line): one for one in old[i + m - k : j]}
    used = {name for file, _ in pairs for one in reference.statements(file) for name in one.names}
    # The body of a function that nothing named can never run, and goes with its definition.
    unused = {
        (file, one.node.name)
        for (file, _), one in removed.items()
        if isinstance(one.node, ast.FunctionDef | ast.AsyncFunctionDef)
        and not (one.node.name in used or one.node.decorator_list or one.node.col_offset)
    }
    changes.removed = {
        line for line, one in removed.items() if not (one.function and (line[0], one.function[0]) in unused)
    }
    changes.edited = set(added)
    statements = {(file, one.line): one for _, file in pairs for one in target.statements(file)}
    changes.origin = dict(_users(added, statements, _new_names(added, changes, reference)))
    data = {PurePosixPath(file).name for file in _changed_data(reference, target)}
    readers = {line for line, one in statements.items() if data & {PurePosixPath(n).name for n in one.names}}
    changes.added = {*added, *changes.origin, *readers}
    return changes


def _forms(statements: list[Statement]) -> list[str]:
    return [one.form for one in statements]


def _new_names(added: dict[Line, Statement], changes: Changes, reference: Code) -> dict[str, Line]:
    """Return what the changed statements set at import. An import that gained a name changes no other."""
    names: dict[str, Line] = {}
    for line, one in added.items():
        old = reference.statement_at(*changes.before[line]) if line in changes.before else None
        if not one.function:
            names |= dict.fromkeys(one.defines - _same_imports(one, old), line)
    return names


def _same_imports(new: Statement, old: Statement | None) -> set[str]:
    def imports(one: Statement | None) -> set[tuple[str, object, str]]:
        aliases = [part for part in one.parts if isinstance(part, ast.alias)] if one else []
        module = one and getattr(one.node, "module", None)
        return {(part.asname or part.name.partition(".")[0], module, part.name) for part in aliases}

    return {name for name, _, _ in imports(new) & imports(old)}


def _users(
    added: dict[Line, Statement], statements: dict[Line, Statement], constants: dict[str, Line]
) -> Iterator[tuple[Line, Line]]:
    """Yield the statements that a change at import shows in. That such a change ran proves nothing."""
    constants, known = dict(constants), -1
    while known < len(constants):  # a changed prompt changes the chain that is made from it
        known = len(constants)
        for one in statements.values():
            if not one.function and isinstance(one.node, ast.Assign | ast.AnnAssign | ast.AugAssign):
                for name in sorted(constants.keys() & one.names)[:1]:
                    constants = dict.fromkeys(one.defines, constants[name]) | constants
    bodies: dict[tuple[str, ...], list[Line]] = defaultdict(list)
    for line, one in statements.items():
        bodies[line[0], *one.function].append(line)
        if one.function and line not in added and (names := sorted(constants.keys() & one.names)):
            yield line, constants[names[0]]
    for line, one in added.items():
        if isinstance(one.node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield from ((first, line) for first in bodies[line[0], *one.function, one.node.name][:1])


def _changed_data(reference: Code, target: Code) -> Iterator[str]:
    for file in sorted(reference.files | target.files) if reference.root != target.root else ():
        is_on_both = file in reference.files and file in target.files
        if not file.endswith(".py") and not (
            is_on_both and filecmp.cmp(reference.root / file, target.root / file, shallow=False)
        ):
            yield file
