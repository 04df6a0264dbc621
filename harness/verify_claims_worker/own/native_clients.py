"""Reports the clients that cannot be intercepted, so that the host can name them after a refusal."""

import functools
import os
import re
import sys
from typing import Any

from verify_claims_worker import event_log
from verify_claims_worker.own.import_hooks import when_imported

_NATIVE = (
    "grpc primp rnet pycurl tls_client psycopg psycopg2 asyncpg MySQLdb mariadb pymssql pyodbc oracledb "
    "confluent_kafka zmq hf_xet"
)


def watch() -> None:
    for name in _NATIVE.split():
        when_imported(name, functools.partial(_report, name))
    sys.addaudithook(_note_child)


def _report(name: str, _: object = None) -> None:
    event_log.write("client", name=name)


def _note_child(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("subprocess.Popen", "os.system"):
        # Only the program is named, since the rest of a command may hold a secret.
        program = re.match(r"[\w./-]+(?=\s|$)", os.fsdecode(arguments[0]))
        _report(f"a child process ({program[0].rpartition('/')[2]})" if program else "a child process")
