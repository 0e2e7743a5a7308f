"""Reading the settings that say where the server is, and who may connect to it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address

from geoapp.errors import InputError, quote

SEGMENT = re.compile(r"[\w~-][\w.~-]*", re.ASCII)
HOST = r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*"
ORIGIN = re.compile(rf"(?:https?://)?(?P<host>{HOST})(?::(?P<port>[0-9]{{1,5}}))?/?")
USUAL_PORTS = (80, 443)  # A browser leaves these out when it names an origin.


def read_address(text: str) -> str:
    with suppress(ValueError):
        return str(ip_address(text))
    if not re.fullmatch(HOST, text.lower()):
        raise InputError(
            f"The address {quote(text)} is not a host name or an IP address. "
            "Use localhost for this machine alone, or 0.0.0.0 to let others in."
        )
    return text


def read_prefix(text: str) -> str:
    """Return a prefix such as `/geometry`, whichever slashes were typed, or "" for the root."""
    path = text.strip("/")
    if path and not all(SEGMENT.fullmatch(segment) for segment in path.split("/")):
        raise InputError(
            f"The prefix {quote(text)} is not a plain path. "
            "Use letters, digits, - and _ between slashes, as in /cs101/geometry."
        )
    return f"/{path}" if path else ""


def read_origins(texts: Iterable[str]) -> list[str]:
    """Return each origin as Bokeh wants it, `host` or `host:port`. A text may list several."""
    return [_read_origin(word) for text in texts for word in text.replace(",", " ").split()]


def _read_origin(text: str) -> str:
    if "*" in text:
        raise InputError(
            f"The origin {quote(text)} is refused: a wildcard lets strangers' pages use this "
            "server. Name each site. The server's own names and ports need no entry."
        )
    match = ORIGIN.fullmatch(text.lower())
    if not match or not 0 < (port := int(match["port"] or 80)) < 2**16:
        raise InputError(
            f"The origin {quote(text)} is not a site. Give a host with no path, "
            "such as course.example.edu or https://course.example.edu:8443."
        )
    return match["host"] if port in USUAL_PORTS else f"{match['host']}:{port}"


def home_url(address: str, port: int, prefix: str) -> str:
    """Return the address at which a browser on this machine finds the gallery."""
    host = "localhost" if address in ("0.0.0.0", "::") else address
    return f"http://[{host}]:{port}{prefix}/" if ":" in host else f"http://{host}:{port}{prefix}/"
