import ast
import re
import sys

from support import ROOT
from verify_claims._adapters import registry


def test_the_worker_imports_the_standard_library_only():
    imported = set()
    for file in (ROOT / "harness" / "verify_claims_worker").rglob("*.py"):
        for part in ast.walk(ast.parse(file.read_text(encoding="utf-8"), feature_version=(3, 10))):
            if isinstance(part, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in part.names}
            elif isinstance(part, ast.ImportFrom) and not part.level:
                imported.add(part.module.partition(".")[0])
    assert imported - set(sys.stdlib_module_names) == {"verify_claims_worker"}
    assert "tomllib" not in imported  # new in 3.11


def test_no_logic_in_the_harness_compares_with_the_name_of_a_framework():
    names = {name for adapter in registry.bundled().values() for name in (adapter.name, adapter.distribution)}
    pattern = re.compile("|".join(map(re.escape, names)))
    found = [
        f"{file.name}:{part.lineno}"
        for file in (ROOT / "harness").rglob("*.py")
        for part in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(part, ast.Constant) and isinstance(part.value, str) and pattern.fullmatch(part.value)
    ]
    assert found == []
