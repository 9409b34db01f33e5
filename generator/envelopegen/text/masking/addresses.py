"""Finds e-mail addresses."""

from __future__ import annotations

import re
from collections.abc import Callable

_ADDRESS = re.compile(
    r"(?:(?<![\w.+%\\-])|(?<=\\[nrt]))"
    r"(?P<local>\w(?:[\w.+-]|%(?!40)|(?<=\b[OoDd])'){0,63}+)(?P<at>@|%40)"
    r"(?P<domain>(?:[^\W_][\w-]*+\.)+(?:xn--[a-z0-9]++|[^\W\d_]{2,}+))"
    r"(?![\w-]|\.\w|:[\w~/.])"
)
"""With a ":" and more after it, it is a place to copy from: `me@example.org:src`."""
_VERSION = re.compile(r"v?\d+(\.(\d|x\b)|x\.)|v\d+\.")
_FILE_ENDING = re.compile(
    r"(?i).*\.(bin|cjs|css|exe|gif|gz|html?|jar|jpe?g|js|json|jsx|lock|log|mjs|mount"
    r"|patch|png|scope|service|slice|socket|svg|target|tgz|timer|toml|ts|tsx|txt|webp"
    r"|whl|xml|ya?ml|zip)"
)
_URL_USER = re.compile(r"""://[^\s/"',]*\Z""")


def replace_addresses(text: str, stand_in: Callable[[str], str]) -> str:
    """`git@host:path`, `pkg@1.2.3`, `icon@2x.png` and a URL's user are no addresses."""

    def replaced(match: re.Match[str]) -> str:
        local, at, domain = match.groups()
        start = match.start()
        if (
            local == "git"
            or _VERSION.match(domain)
            or _FILE_ENDING.fullmatch(domain)
            or (at == "@" and _URL_USER.search(text, max(start - 80, 0), start))
        ):
            return match[0]
        return stand_in(f"{local}@{domain}").replace("@", at)

    return _ADDRESS.sub(replaced, text) if "@" in text or "%40" in text else text
