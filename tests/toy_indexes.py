"""Package indexes of toy wheels, in folders and on the loopback address."""

import contextlib
import functools
import os
import subprocess
import threading
from dataclasses import replace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from support import write
from toy_claims import wheel
from verify_claims._installer.builder import Builder
from verify_claims._processes.groups import Processes
from verify_claims._projects.project import read_project
from verify_claims._targets.target_options import read_given


def publish(index, stem, needs=(), code=""):
    name, version = stem.split("-")
    file = wheel(index / name, name, version, code, "".join(f"Requires-Dist: {need}\n" for need in needs))
    links = (f'<a href="{one.name}">{one.name}</a>' for one in file.parent.glob("*.whl"))
    file.with_name("index.html").write_text("\n".join(links))
    return file


# A build backend in the package's own folder, so that nothing has to be fetched to build it.
BACKEND = """
    import pathlib, shutil

    def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
        return pathlib.Path(shutil.copy(*pathlib.Path().glob("*.whl"), wheel_directory)).name

    build_editable = build_wheel
"""
BUILD = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
OURS = "WHOSE = 'ours'"


def local_package(folder, name, more=""):
    wheel(folder, name, "1", OURS)
    project = f'[project]\nname = "{name}"\nversion = "1"\n{more}\n'
    write(folder, {"backend.py": BACKEND, "pyproject.toml": project + BUILD})


def use_toy_index(folder, monkeypatch):
    """Make `folder/public` the default index, with caches and settings of the test's own."""
    write(folder, {"settings/uv.toml": ""})
    for name in [name for name in os.environ if name.startswith("UV_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("UV_DEFAULT_INDEX", (folder / "public").as_uri())
    monkeypatch.setenv("UV_CONFIG_FILE", str(folder / "settings" / "uv.toml"))
    monkeypatch.setenv("UV_CACHE_DIR", str(folder / "uv"))
    monkeypatch.setenv("UV_HTTP_RETRIES", "0")
    monkeypatch.setenv("VERIFY_CLAIMS_CACHE", str(folder / "the cache"))


def target_over(app, requirement, **more):
    (target,) = read_given([requirement]).targets.values()
    return replace(target, **{"project": app and read_project(app)} | more)


def build_over(app, requirement, **more):
    builder = Builder(Processes(), lambda _: None, refresh=False)
    return builder.environment(target_over(app, requirement, **more), [])


def whose(environment, name):
    code = f"import {name}; print({name}.WHOSE)"
    return subprocess.check_output([environment.interpreter, "-I", "-B", "-c", code], text=True).strip()


class _Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        return self.send_error(self.server.status) if self.server.status else super().send_head()

    def end_headers(self):
        self.send_header("Cache-Control", "no-store" if self.server.status else self.server.caching)
        super().end_headers()

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def served(folder, caching="no-store"):
    """Serve a folder at `url`. Once `status` is set, it is the answer to every request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Handler, directory=folder)) as server:
        server.status, server.caching, server.url = None, caching, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
