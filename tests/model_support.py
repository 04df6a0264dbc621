"""An environment with every provider's client, and a real model server."""

import contextlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import urllib3
from filelock import FileLock

from support import LANGGRAPH, environment_of
from verify_claims._targets import cache

CLIENTS = "anthropic boto3 groq langchain-aws langchain-google-genai langchain-ollama langchain-openai oci"


def clients_python():
    return environment_of(LANGGRAPH, *CLIENTS.split()).interpreter


@contextlib.contextmanager
def llama_server():
    """Serve SmolLM2-135M-Instruct with llama.cpp, and yield the base URL. Both are fetched once."""
    folder = cache.root() / "tests"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "llama.lock"):
        command = [_program(folder / "llama"), "-m", _model(folder / "smollm2-135m.gguf"), "--jinja"]
    command += ["--host", "127.0.0.1", "--port", "0", "-t", "1", "-c", "512", "-np", "1", "--no-warmup"]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            yield _await(server) + "/v1"
        finally:
            server.kill()


def _program(prefix):
    if found := shutil.which(
        "llama-server", path=os.pathsep.join([str(prefix / "bin"), *os.get_exec_path()])
    ):
        return found
    if not shutil.which("micromamba"):
        pytest.skip("needs llama-server, or micromamba to install it")
    subprocess.check_call(
        ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "llama.cpp=*=cpu*"]
    )
    return prefix / "bin" / "llama-server"


def _model(path):
    if not path.exists():
        script, part = Path(__file__).with_name("smollm_to_gguf.py"), path.with_suffix(".part")
        subprocess.check_call([sys.executable, "-m", "uv", "run", "-q", "--script", script, part])
        part.rename(path)
    return path


def _await(server):
    deadline = time.monotonic() + 300
    while server.poll() is None and time.monotonic() < deadline:
        for connection in server.net_connections("tcp"):
            url = f"http://127.0.0.1:{connection.laddr.port}"
            if connection.status == "LISTEN" and urllib3.request("GET", f"{url}/health").status == 200:
                return url
        time.sleep(0.2)
    raise AssertionError(f"llama-server did not start. Its exit status is {server.poll()}")
