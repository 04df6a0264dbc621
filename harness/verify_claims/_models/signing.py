"""Signing a POST for the providers that take no plain key. The host may not import their SDKs."""

import base64
import hashlib
import hmac
import time
from collections.abc import Mapping
from email.utils import formatdate
from pathlib import Path
from urllib.parse import quote, urlsplit

from verify_claims._errors import InputError


def for_aws(url: str, body: bytes, region: str, key_id: str, secret: str, token: str) -> dict[str, str]:
    """Return the headers of Signature Version 4, for a URL with no query."""
    parts, now = urlsplit(url), time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    headers = {"host": parts.netloc, "x-amz-date": now} | ({"x-amz-security-token": token} if token else {})
    names, lines = ";".join(headers), "".join(f"{name}:{value}\n" for name, value in headers.items())
    canonical = "\n".join(["POST", quote(parts.path), "", lines, names, hashlib.sha256(body).hexdigest()])
    scope = f"{now[:8]}/{region}/bedrock/aws4_request"
    text = "\n".join(["AWS4-HMAC-SHA256", now, scope, hashlib.sha256(canonical.encode()).hexdigest()])
    signature = f"AWS4{secret}".encode()
    for part in (*scope.split("/"), text):
        signature = hmac.digest(signature, part.encode(), "sha256")
    fields = f"Credential={key_id}/{scope}, SignedHeaders={names}, Signature={signature.hex()}"
    return headers | {"authorization": f"AWS4-HMAC-SHA256 {fields}"}


def for_oci(url: str, body: bytes, profile: Mapping[str, str]) -> dict[str, str]:
    from cryptography.hazmat.primitives import hashes, serialization  # the import takes time
    from cryptography.hazmat.primitives.asymmetric import padding, rsa

    parts, phrase = urlsplit(url), profile.get("pass_phrase", "").encode()
    try:
        key = serialization.load_pem_private_key(Path(profile["key_file"]).read_bytes(), phrase or None)
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, rsa.RSAPrivateKey):
        raise InputError("the key_file of the OCI profile holds no RSA key that its pass_phrase opens")
    headers = {
        "date": formatdate(usegmt=True),
        "host": parts.netloc,
        "content-length": str(len(body)),
        "content-type": "application/json",
        "x-content-sha256": base64.b64encode(hashlib.sha256(body).digest()).decode(),
    }
    covered = {"(request-target)": f"post {parts.path}"} | headers
    text = "\n".join(f"{name}: {value}" for name, value in covered.items())
    signature = base64.b64encode(key.sign(text.encode(), padding.PKCS1v15(), hashes.SHA256())).decode()
    if token := profile.get("security_token_file"):
        key_id = f"ST${Path(token).read_text(encoding='utf-8').strip()}"
    else:
        key_id = "/".join(profile[name] for name in ("tenancy", "user", "fingerprint"))
    fields = f'keyId="{key_id}",algorithm="rsa-sha256",headers="{" ".join(covered)}",signature="{signature}"'
    return headers | {"authorization": f'Signature version="1",{fields}'}
