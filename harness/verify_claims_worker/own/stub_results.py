"""Makes the objects that a function's stub describes, such as a retriever."""

import importlib
import pkgutil
from collections.abc import Callable
from typing import Any

Report = Callable[[str, dict[str, Any], Any], None]
"""Takes the name, the arguments and the result of a call of such an object's method."""


def build(value: Any, report: Report) -> Any:
    if isinstance(value, list):
        return [build(item, report) for item in value]
    if not isinstance(value, dict):
        return value
    if "$documents" in value:
        return _documents(value["$documents"])
    if "$retriever" in value:
        return _retriever(value["$retriever"], report)
    fields = {key: build(item, report) for key, item in value.items() if key != "$new"}
    return pkgutil.resolve_name(value["$new"])(**fields) if "$new" in value else fields


def _documents(items: list[Any]) -> list[Any]:
    document = importlib.import_module("langchain_core.documents").Document
    return [document(item) if isinstance(item, str) else document(**item) for item in items]


def _retriever(items: list[Any], report: Report) -> Any:
    base: Any = importlib.import_module("langchain_core.retrievers").BaseRetriever

    class StubRetriever(base):  # type: ignore[misc]
        def _get_relevant_documents(self, query: str, *, run_manager: Any = None, **more: Any) -> list[Any]:
            report("invoke", {"query": query, **more}, items)
            return _documents(items)

        async def _aget_relevant_documents(self, query: str, *, run_manager: Any = None, **more: Any) -> Any:
            return self._get_relevant_documents(query, **more)

        def add_documents(self, documents: list[Any], **more: Any) -> list[str]:
            ids = [str(number) for number in range(len(documents))]
            report("add_documents", {"documents": documents, **more}, ids)
            return ids

        async def aadd_documents(self, documents: list[Any], **more: Any) -> list[str]:
            return self.add_documents(documents, **more)

    return StubRetriever()
