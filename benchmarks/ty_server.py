"""Asks ty's language server where a name is defined, and what its type is."""

import json
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname


class TyServer:
    def __init__(self, ty: Path, python: str, folder: Path) -> None:
        (folder / "ty.toml").write_text(f"[environment]\npython = {json.dumps(python)}\n")
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen([str(ty), "server"], cwd=folder, stderr=subprocess.DEVNULL, **pipes)
        self._open: set[Path] = set()
        self._asked = 0
        # A client that pulls diagnostics is sent none. Columns are UTF-8 offsets, as in `ast`.
        capabilities = {"general": {"positionEncodings": ["utf-8"]}, "textDocument": {"diagnostic": {}}}
        folders = [{"uri": folder.as_uri(), "name": "pages"}]
        self._ask(
            "initialize", {"processId": None, "capabilities": capabilities, "workspaceFolders": folders}
        )
        self._send({"method": "initialized", "params": {}})

    def definitions(self, file: Path, line: int, column: int) -> list[tuple[Path, int]]:
        """Return the file and line of each definition. Lines count from 1."""
        found = self._ask_at("definition", file, line, column) or []
        return [
            (Path(url2pathname(urlparse(place["uri"]).path)), place["range"]["start"]["line"] + 1)
            for place in found
        ]

    def type_at(self, file: Path, line: int, column: int) -> str:
        found = self._ask_at("hover", file, line, column)
        return str(found["contents"]["value"]).partition("\n---")[0].strip() if found else ""

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _ask_at(self, method: str, file: Path, line: int, column: int) -> Any:
        document = {"uri": file.as_uri()}
        if file not in self._open:
            self._open.add(file)
            whole = {**document, "languageId": "python", "version": 1, "text": file.read_text("utf-8")}
            self._send({"method": "textDocument/didOpen", "params": {"textDocument": whole}})
        position = {"line": line - 1, "character": column}
        return self._ask(f"textDocument/{method}", {"textDocument": document, "position": position})

    def _ask(self, method: str, params: dict[str, Any]) -> Any:
        assert self._process.stdout
        self._asked += 1
        self._send({"id": self._asked, "method": method, "params": params})
        while True:
            headers = dict(line.strip().split(b": ") for line in iter(self._process.stdout.readline, b"\r\n"))
            message = json.loads(self._process.stdout.read(int(headers[b"Content-Length"])))
            if message.get("id") == self._asked and "method" not in message:
                return message.get("result")

    def _send(self, message: dict[str, Any]) -> None:
        assert self._process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._process.stdin.flush()
