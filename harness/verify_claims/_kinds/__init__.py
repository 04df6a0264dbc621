"""The kinds of claim.

Each kind is one module that defines `Written`, the type of its value in a claim file, and
`read(written, document)`, which returns the claim's `Question`.
"""

import importlib
from types import ModuleType

from verify_claims._checks.question import Question
from verify_claims._files.document import Document
from verify_claims._files.schema import validate_as

KINDS = {
    "import": "imports",
    "shape": "shape",
    "stream": "stream",
    "snippet": "snippet",
    "docs": "docs",
    "behaviour": "behaviour",
    "equivalent": "equivalent",
    "benchmark": "benchmark",
    "count": "count",
    "arithmetic": "arithmetic",
    "command": "command",
    "manual": "manual",
}


def kind_module(kind: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{KINDS[kind]}")


def read_question(kind: str, document: Document) -> Question:
    module = kind_module(kind)
    question: Question = module.read(validate_as(module.Written, document, f'"{kind}"'), document)
    return question
