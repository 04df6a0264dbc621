"""The accounts, mock servers and recordings behind every model but `fake`."""

import contextlib
import os
import tempfile
import threading
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from verify_claims._memo import Memo
from verify_claims._models.accounts import Account, oci_account, openai_account
from verify_claims._models.choice import DEFAULT_MODELS, Choice
from verify_claims._models.mock_server import MockServer
from verify_claims._models.recording import read_recording
from verify_claims._models.regions import locate
from verify_claims._running.worker import Worker


class Services:
    """Opens what the chosen models need. Raises InputError for a missing credential or a bad recording."""

    def __init__(self, choices: Iterable[Choice], *, stand_in: bool) -> None:
        chosen = list(dict.fromkeys(choices))
        self.recordings = {c: read_recording(Path(c.name)) for c in chosen if c.provider == "replay"}
        self._stack = contextlib.ExitStack()
        self._lock = threading.Lock()
        self._located = Memo()
        self._servers: dict[str, tuple[MockServer, Account]] = {}
        self._accounts: dict[str, Account] = {}
        try:
            for provider in dict.fromkeys(
                c.provider for c in chosen if c.provider in DEFAULT_MODELS and not stand_in
            ):
                self._accounts[provider] = (
                    oci_account(os.environ, self._folder())
                    if provider == "oci"
                    else openai_account(os.environ)
                )
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._stack.close()

    @property
    def secrets(self) -> tuple[str, ...]:
        """The secrets of every account, since one gateway may serve both providers."""
        return tuple(secret for account in self._accounts.values() for secret in account.secrets)

    def account(self, target: str, provider: str, worker: Worker | None) -> Account:
        if account := self._accounts.get(provider):
            if account.allow or worker is None:
                return account
            located = self._located.get(target, lambda: locate(account.settings["region"], worker))
            return replace(account, settings=account.settings | located)
        with self._lock:
            if target not in self._servers:  # a server for each target keeps their requests apart
                self._servers[target] = self._start(provider)
            return self._servers[target][1]

    def sent(self, target: str) -> dict[str, dict[str, Any]]:
        """Return, for each prompt, the rest of the request that the target sent to its mock server."""
        requests = self._servers[target][0].requests if target in self._servers else []
        return {
            request.prompt: {"path": request.path, **request.parameters}
            | ({"stream": True} if request.stream else {})
            | ({"tools": request.tools} if request.tools else {})
            | {"messages": [*(f"{m.role}: {m.text}" for m in request.messages[:-1]), last.role]}
            for request in list(requests)
            for last in request.messages[-1:]
        }

    def _start(self, provider: str) -> tuple[MockServer, Account]:
        if provider == "openai":
            server = self._stack.enter_context(MockServer())
            return server, openai_account(server.env)
        from verify_claims._models.signatures import Identity

        identity, folder = Identity(), self._folder()
        server = self._stack.enter_context(MockServer(verify=identity.verify))
        env = {
            "OCI_CONFIG_FILE": str(identity.write(folder)),
            "OCI_PROFILE": "security_token"
            if os.environ.get("OCI_CLI_AUTH") == "security_token"
            else "api_key",
            "OCI_COMPARTMENT_ID": "ocid1.compartment.oc1..standin",
            "OCI_ENDPOINT": server.url,
        }
        return server, oci_account(env, folder)

    def _folder(self) -> Path:
        return Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="verify-claims-")))
