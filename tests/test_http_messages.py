"""How an HTTP request is read for comparison, and which stub answers it."""

import pytest
import requests

from verify_claims._apps.http_messages import plain_url, read_request
from verify_claims._apps.http_stubs import HttpStub
from verify_claims._apps.tools import read_tools
from verify_claims._errors import InputError
from verify_claims._files.document import read_document

URL = "https://shop.invalid/orders"


def read(url=URL, method="POST", **more):
    sent = requests.Request(method, url, **more).prepare()
    body = sent.body.encode() if isinstance(sent.body, str) else sent.body or b""
    return read_request(method, sent.url, sent.headers.get("content-type", ""), body)


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        ("https://me:pw@shop.invalid:443", "https://shop.invalid/"),
        (f"{URL}?b=2&a=x+y&b=1", f"{URL}?a=x y&b=2&b=1"),
        (f"{URL}?a=1%26b%3D2", f"{URL}?a=1%26b=2"),
        (f"{URL}?key=s&apiKey=s&X-Amz-Signature=s", f"{URL}?X-Amz-Signature=***&apiKey=***&key=***"),
        (f"{URL}?pageToken=abcdefghijklmnopqrs", f"{URL}?pageToken=abcdefghijklmnopqrs"),
    ],
)
def test_a_url_is_normalised(given, plain):
    assert plain_url(given) == plain


def test_credentials_are_blanked_and_data_is_kept():
    data = {"project": {"key": "SHOP"}, "max_tokens": 5, "idempotency_key": "a" * 20}
    secrets = {"client_secret": "s", "password": "s", "shop_key": "s" * 20}
    assert read(json=[data | secrets]).body == [data | dict.fromkeys(secrets, "***")]
    assert read(data={"user": "me", "password": "s"}).body == {"user": "me", "password": "***"}


@pytest.mark.parametrize(
    ("name", "value", "is_kept"),
    [
        ("key", "theme", True),
        ("key", "user:42:profile", True),
        ("project_key", "customer_support_tickets", True),
        ("token", "BTC", True),
        ("key", "dummy-key-for-checks", False),
        ("key", "test", False),
        ("key", "AIzaSyAbCdEfGhIjKlMnOp", False),
        ("api_key", "correct-horse", False),
        ("token", "correct-horse", False),
    ],
)
def test_a_key_or_a_token_that_is_plainly_data_is_compared(name, value, is_kept):
    assert read(params={name: value}).url == f"{URL}?{name}={value if is_kept else '***'}"
    assert not is_kept or read(json={name: value}).body == {name: value}


def test_an_upload_compares_by_content_and_not_by_boundary():
    def upload(content):
        return read(data={"token": "s"}, files={"file": ("a.png", content)})

    assert upload(b"\xff1") == upload(b"\xff1") != upload(b"\xff2")
    assert upload(b"text").body == {"token": "***", "file": {"filename": "a.png", "content": "text"}}


@pytest.mark.parametrize(
    ("stub", "applies"),
    [
        ({"url": URL}, True),
        ({"url": "*/orders?q=red+*&key=my-key", "method": "post", "sent": {"n": 1}}, True),
        ({"url": "https://shop.invalid"}, False),
        ({"url": f"{URL}?q=blue"}, False),
        ({"url": URL, "method": "GET"}, False),
        ({"url": URL, "sent": {"n": 2}}, False),
    ],
)
def test_which_requests_a_stub_answers(stub, applies):
    assert HttpStub(**stub).applies(read(f"{URL}?q=red%20pot&key=s", json={"n": 1, "m": 2})) == applies


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("http:\n  - url: shop.invalid", "is no URL"),
        ("http:\n  - {url: '*', bdy: 1}", 'Did you mean "body"'),
        ("format: 1\nfunctions: {search: 1}", "is no dotted name"),
    ],
)
def test_a_bad_stub_is_refused_with_its_line(tmp_path, text, problem):
    (tmp_path / "stubs.yaml").write_text(text)
    with pytest.raises(InputError, match=problem) as raised:
        read_tools(read_document(tmp_path / "stubs.yaml"))
    assert "stubs.yaml:2" in str(raised.value)
