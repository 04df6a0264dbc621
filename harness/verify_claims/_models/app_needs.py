"""What an app's model clients look for before they ask a model, as far as the app's source shows."""

import functools
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify_claims._models.signatures import Identity

_IMPORTS_OCI = re.compile(rb"(?m)^\s*(?:from|import) .*(?:\boci\b|_oci\b|OCI)")
_FAMILIES = "llama|llava|qwen|qwq|mistral|mixtral|gemma|phi|deepseek|gpt-oss|granite|smollm|embed|minilm|bge"
_LOCAL_MODEL = re.compile(rf"""["'](?:ollama:)?([\w./-]{{0,40}}(?<!o)(?:{_FAMILIES})[\w./:-]{{0,60}})["']""")


class AppNeeds:
    def __init__(self, sources: Collection[Path], values: Iterable[str]) -> None:
        self._texts = [*(file.read_bytes() for file in sources), *(ascii(text).encode() for text in values)]
        self._uses_oci = any(b"oci" in text and _IMPORTS_OCI.search(text) for text in self._texts)

    def local_models(self) -> list[str]:
        """Return the names that look like Ollama's models."""
        return sorted({name for text in self._texts for name in _LOCAL_MODEL.findall(text.decode("latin-1"))})

    def env(self, work: Path) -> dict[str, str]:
        """Return the variable that gives OCI's SDK a throwaway profile, which is written under `work`."""
        if not self._uses_oci:
            return {}
        folder = work / "oci-profile"
        folder.mkdir(exist_ok=True)
        return {"OCI_CONFIG_FILE": str(_identity().write(folder, "DEFAULT"))}


@functools.cache
def _identity() -> "Identity":
    from verify_claims._models.signatures import Identity  # the import takes time

    return Identity()
