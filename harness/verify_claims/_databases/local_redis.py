"""A throwaway Redis server on loopback."""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path

from verify_claims._databases.local_server import LocalServer, free_port, program_folders

DATABASES = 256
_PACKAGED = (Path("/usr/bin"), Path("/opt/redis-stack/bin"))
_MODULES = ("rejson.so", "redisearch.so")


def find_program() -> Path | None:
    """Return the first server that has the JSON and search modules, or else the first."""
    # redis-stack-server is a script that starts the server beside it on the machine's own data.
    found = [
        server
        for folder in (*program_folders(), *_PACKAGED)
        for beside in (folder, (folder / "redis-stack-server").resolve().parent)
        if (server := beside / "redis-server").is_file()
    ]
    return next((one for one in found if modules_of(one)), next(iter(found), None))


def modules_of(program: Path) -> list[Path]:
    """Return both modules or neither. Debian's search module comes alone, and is too old for any saver."""
    libraries = program.resolve().parent.parent / "lib"
    sets = ([folder / name for name in _MODULES] for folder in (libraries / "redis/modules", libraries))
    return next((files for files in sets if all(map(Path.is_file, files))), [])


@contextlib.contextmanager
def running(program: Path) -> Iterator[str]:
    """Yield the administrator's URL."""
    import redis

    with LocalServer("Redis", "redis") as local:
        port, password = free_port(), secrets.token_hex(16)
        # Other users can read a command line, so the password is in a file.
        (settings := local.folder / "redis.conf").write_text(
            f'bind 127.0.0.1\nport {port}\nrequirepass {password}\ndatabases {DATABASES}\nsave ""\n'
        )
        modules = [word for file in modules_of(program) for word in ("--loadmodule", str(file))]
        server = local.enter_context(local.started([str(program), str(settings), *modules]))
        url = f"redis://:{password}@127.0.0.1:{port}"

        def is_up() -> bool:
            with contextlib.suppress(redis.ConnectionError), redis.Redis.from_url(url) as client:
                return bool(client.ping())
            return False

        local.await_start(server, is_up)
        yield url
