"""A throwaway OCI identity, and the check that a request was signed with it."""

import base64
import hashlib
import re
import secrets
from collections.abc import Mapping
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

_TENANCY, _USER = "ocid1.tenancy.oc1..standin", "ocid1.user.oc1..standin"
_FINGERPRINT = ":".join(["00"] * 16)
_COVERED = {"(request-target)", "host", "content-length", "content-type", "x-content-sha256"}


class Identity:
    def __init__(self) -> None:
        self._key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
        self.token = secrets.token_urlsafe(32)

    def write(self, folder: Path, name: str = "api_key") -> Path:
        """Write a config file with the profiles `name` and `security_token`, and return its path."""
        pem = self._key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        (folder / "key.pem").write_bytes(pem)
        (folder / "token").write_text(self.token, encoding="utf-8")
        shared = f"tenancy={_TENANCY}\nfingerprint={_FINGERPRINT}\nregion=us-chicago-1"
        shared += f"\nkey_file={folder / 'key.pem'}"
        (folder / "profiles").write_text(
            f"[{name}]\n{shared}\nuser={_USER}\n"
            f"[security_token]\n{shared}\nsecurity_token_file={folder / 'token'}\n",
            encoding="utf-8",
        )
        return folder / "profiles"

    def verify(self, path: str, headers: Mapping[str, str], body: bytes) -> str | None:
        """Return what is wrong with a POST's signature, or None."""
        fields = dict(re.findall(r'(\w+)="([^"]*)"', headers.get("authorization", "")))
        if fields.get("keyId") not in (f"{_TENANCY}/{_USER}/{_FINGERPRINT}", f"ST${self.token}"):
            return "the signature's keyId is unknown"
        if fields.get("algorithm") != "rsa-sha256":
            return "the signature's algorithm is not rsa-sha256"
        names, values = fields.get("headers", "").split(), {**headers, "(request-target)": f"post {path}"}
        if left_out := _COVERED.union(["x-date" if "x-date" in names else "date"]).difference(names):
            return f"the signature leaves out {', '.join(sorted(left_out))}"
        if headers.get("x-content-sha256") != base64.b64encode(hashlib.sha256(body).digest()).decode():
            return "the body is not the one that was signed"
        signed = "\n".join(f"{name}: {values.get(name)}" for name in names).encode()
        try:
            signature = base64.b64decode(fields.get("signature", ""))
            self._key.public_key().verify(signature, signed, padding.PKCS1v15(), hashes.SHA256())
        except (InvalidSignature, ValueError):
            return "the signature does not match the key"
        return None
