"""Each real HTTP client, intercepted as in an app's run. Every host is `.invalid`, or the test's own."""

import json
import subprocess
import sys
import threading
from urllib.parse import unquote

import pytest
import werkzeug

from verify_claims._apps.web_services import with_real_exchanges
from verify_claims._models.mock_server import MockServer
from verify_claims_worker.protocol import URL_HEADER

URL = "https://shop.invalid/orders?q=1"
CLIENTS = ("httpx", "httpx2", "requests", "proxied", "urllib", "aiohttp", "async_httpx", "curl_cffi")
SCRIPT = """
import asyncio, json, pathlib, sys
from verify_claims_worker import event_log, guard
from verify_claims_worker.own import http_clients

port, allowed, url, log = sys.argv[1:]
guard.install()
guard.allow([f"127.0.0.1:{port}", allowed], pathlib.Path())
event_log.begin(pathlib.Path(log))
http_clients.intercept(int(port), [allowed])
assert not {"httpx", "aiohttp", "urllib3", "curl_cffi"} & set(sys.modules)
import aiohttp, curl_cffi.requests, httpx, httpx2, requests, urllib.request

def seen(response):
    return str(response.url), response.text

def by_urllib(url):
    with urllib.request.urlopen(url, b'["urllib"]') as response:
        return response.url, response.read().decode()

async def by_aiohttp(url):
    async with aiohttp.ClientSession() as session, session.post(url, json=["aiohttp"]) as response:
        return str(response.url), await response.text()

async def by_httpx(url):
    async with httpx.AsyncClient() as client:
        return seen(await client.post(url, json=["async_httpx"]))

def by_all(url):
    modules = {"httpx": httpx, "httpx2": httpx2, "requests": requests, "curl_cffi": curl_cffi.requests}
    return {name: seen(module.post(url, json=[name])) for name, module in modules.items()} | {
        "urllib": by_urllib(url),
        "aiohttp": asyncio.run(by_aiohttp(url)),
        "async_httpx": asyncio.run(by_httpx(url)),
    }

mocked = by_all(url)
mocked["proxied"] = seen(requests.post(url, json=["proxied"], proxies={"https": "http://proxy.invalid:1"}))
local = httpx.Client(transport=httpx.MockTransport(lambda request: httpx.Response(200, text="local")))
print(json.dumps({"mocked": mocked, "real": by_all(f"http://{allowed}/x"), "local": local.get(url).text}))
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory, echo_service):
    def echo(http):
        return werkzeug.Response(json.dumps([unquote(http.headers[URL_HEADER]), json.loads(http.get_data())]))

    log = tmp_path_factory.mktemp("clients") / "log"
    with MockServer(other=echo) as server:
        command = [sys.executable, "-c", SCRIPT, server.address.rpartition(":")[2], echo_service, URL, log]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    events = with_real_exchanges([json.loads(line) for line in log.read_text().splitlines()])
    return json.loads(done.stdout) | {"events": [event for event in events if event["event"] == "http"]}


@pytest.fixture(scope="module")
def echo_service():
    application = werkzeug.Request.application(lambda request: werkzeug.Response(request.get_data()))
    server = werkzeug.serving.make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"127.0.0.1:{server.port}"
    server.shutdown()


@pytest.mark.parametrize("client", CLIENTS)
def test_a_request_goes_to_the_mock_server_and_the_app_sees_its_own_url(seen, client):
    url, text = seen["mocked"][client]
    assert (url, json.loads(text)) == (URL, [URL, [client]])


@pytest.mark.parametrize("client", [name for name in CLIENTS if name != "proxied"])
def test_an_exchange_with_a_test_service_is_observed(seen, client):
    assert json.loads(seen["real"][client][1]) == [client]
    (event,) = (event for event in seen["events"] if event["request"]["body"] == [client])
    assert (event["request"]["method"], event["reply"]["body"]) == ("POST", [client])


def test_a_transport_within_the_process_is_left_alone(seen):
    assert seen["local"] == "local"
