"""Git URLs, and keeping their credentials out of records and messages."""

from __future__ import annotations

import re
from urllib.parse import unquote

_URL = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]*://)(?:(?P<user>[^/]*|[^/:]*:(?!\d+/)[^@]*)@)?"
    r"(?P<place>[^?#]*)(?P<query>.*)",
    re.IGNORECASE | re.DOTALL,
)
"""The second form of `user` is a password with a "/" that was not escaped."""
_SCP = re.compile(r"(?!(?:https?|file):(?!//))[^/\\:]{2,}:", re.IGNORECASE)
"""Git would take a URL that lacks a slash for an ssh host named after its scheme."""


def is_url(source: str) -> bool:
    """Whether git would take it for a URL. A single letter before ":" is a drive."""
    return bool(_SCP.match(source))


def without_credentials(url: str) -> str:
    """A token may stand as the user or in the query, so only ssh's user is kept."""
    match = _URL.fullmatch(url)
    if not match or match["scheme"].lower() == "file://":
        return url
    user = (match["user"] or "").partition(":")[0]
    login = f"{user}@" if user and "ssh" in match["scheme"].lower() else ""
    return match["scheme"] + login + match["place"]


def scrubbed(text: str, url: str) -> str:
    """What git said of a URL, without its credentials."""
    clean, match = without_credentials(url), _URL.fullmatch(url)
    text = text.replace(url, clean)
    if match and clean != url:
        for secret in filter(None, [*(match["user"] or "").split(":"), match["query"]]):
            if secret not in clean:
                text = text.replace(secret, "***").replace(unquote(secret), "***")
    return text
