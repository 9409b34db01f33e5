"""URI references, by RFC 3986. `urljoin` resolves them only under schemes that it lists."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

_PARTS = re.compile(
    r"(?P<scheme>[a-zA-Z][a-zA-Z0-9+.-]*:)?(?P<authority>//[^/?]*)?"
    r"(?P<path>[^?]*)(?P<query>.*)",
    re.DOTALL,
)
_ESCAPE = re.compile("%[0-9a-fA-F]{2}")
_RESERVED = ":/?[]@!$&'()*+,;="


class Uri(NamedTuple):
    """A URI without its fragment. Each part keeps its `:`, `//` or `?`, or is empty."""

    scheme: str
    authority: str
    path: str
    query: str

    def __str__(self) -> str:
        return "".join(self)


def split(reference: str) -> Uri:
    """The parts of a reference, spelt so that equivalent references are equal."""
    address = reference.partition("#")[0]
    encoded = quote(address, safe=f"{_RESERVED}%", errors="surrogatepass")
    encoded = _ESCAPE.sub(lambda m: quote(unquote_to_bytes(m[0]), safe=""), encoded)
    parts = _PARTS.fullmatch(encoded)
    assert parts
    scheme, authority, path, query = parts.groups("")
    user, at, host = authority.rpartition("@")
    return Uri(scheme.lower(), user + at + host.lower(), path, query)


def resolve(base: str, reference: str) -> str:
    """The URI that a reference names, without its fragment."""
    if reference.startswith("#"):
        return base
    start = split(base)
    scheme, authority, path, query = split(reference)
    if not scheme and not authority:
        authority = start.authority
        if not path:
            path, query = start.path, query or start.query
        elif not path.startswith("/"):
            folder = start.path[: start.path.rfind("/") + 1]
            path = (folder or ("/" if authority else "")) + path
    return str(Uri(scheme or start.scheme, authority, _without_dots(path), query))


def _without_dots(path: str) -> str:
    segments = path.removeprefix("/").split("/")
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return ("/" if path.startswith("/") else "") + "/".join(kept)
