"""Analyses the patterns of a `match` statement."""

import ast

from verify_claims_worker.docs import members
from verify_claims_worker.docs.expressions import Expressions
from verify_claims_worker.docs.scope import bind
from verify_claims_worker.docs.values import Value, either
from verify_claims_worker.introspection.source import bindings


def match_pattern(read: Expressions, node: ast.pattern, subject: Value) -> Value:
    """Bind the pattern's names, and return the subject as narrowed by a match."""
    if isinstance(node, ast.MatchOr):
        return either([match_pattern(read, option, subject) for option in node.patterns])
    if isinstance(node, ast.MatchAs):
        subject = match_pattern(read, node.pattern, subject) if node.pattern else subject
        if node.name:
            bind(read.scope, node.name, subject)
        return subject
    read.scope.update({name: None for name, _ in bindings([node])})
    if isinstance(node, ast.MatchValue):
        read.value(node.value)
        return subject
    if isinstance(node, ast.MatchClass):
        read.value(node.cls)
        subject = read.instance_of(node.cls)
        for name, part in zip(node.kwd_attrs, node.kwd_patterns, strict=True):
            found = members.resolve(subject, name)
            match_pattern(read, part, read.record(part.lineno, part.col_offset, name, found, subject))
    for part in getattr(node, "patterns", []):
        match_pattern(read, part, None)
    return subject if isinstance(node, ast.MatchClass) else None


def constants(node: ast.pattern) -> list[ast.expr]:
    """Return the values that the pattern compares its whole subject with."""
    if isinstance(node, ast.MatchOr):
        return [value for option in node.patterns for value in constants(option)]
    return [node.value] if isinstance(node, ast.MatchValue) else []
