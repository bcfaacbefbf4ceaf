"""The address of a Messages endpoint, as people type it."""

import re
from urllib.parse import urlsplit

from app.errors import BadInput

# What a server's own instructions put after its address. The SDK adds /v1/messages itself.
API_PATH = re.compile(r"(/v1(/messages|/chat/completions)?)?/*$")
# A server that listens everywhere prints one of these as its address.
EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def is_loopback(host: str) -> bool:
    from ipaddress import ip_address

    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def parse_endpoint(text: str) -> str:
    """A base URL, or nothing for an empty text. An error does not repeat the text, which may hold a key."""
    if not (text := text.strip()):
        return ""
    try:
        address = urlsplit(text if "://" in text else f"//{text}")
        host, port = address.hostname or "", address.port
        if address.scheme not in ("", "http", "https") or port == 0 or re.search(r"[\s@?#\\]|sk-ant-", text):
            raise ValueError
        if not re.fullmatch(r"[\w.:-]+", host) or host.isdigit() or host in ("http", "https"):
            raise ValueError
        host.encode("idna")
    except ValueError:
        raise BadInput(
            "That is no endpoint's address. Give HOST:PORT or a URL, with no key or password in it, "
            "as in 127.0.0.1:8080 or https://example.com/anthropic."
        ) from None
    host = EVERYWHERE.get(host, host)
    secure = port == 443 or (port is None and not is_loopback(host))
    scheme = address.scheme or ("https" if secure else "http")
    where = f"[{host}]" if ":" in host else host
    if port and (scheme, port) != ("https", 443):
        where += f":{port}"
    return f"{scheme}://{where}{API_PATH.sub('', address.path)}"
