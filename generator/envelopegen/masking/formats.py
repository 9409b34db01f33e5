"""Finds the secrets that a text itself gives away: by their format, or by what precedes them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from envelopegen.masking import names
from envelopegen.masking.vocabulary import is_ordinary


class Span(NamedTuple):
    """Where a secret is in a text."""

    start: int
    end: int
    prefix: int = 0
    """How many of its first characters only name its format, as `ghp_` does."""


_TOKENS = {
    "ghp_ gho_ ghu_ ghs_ ghr_": r"[A-Za-z0-9]{30,}",  # GitHub
    "github_pat_": r"\w{22,}",
    "glpat- gldt- glrt- glptt- glcbt- gloas- glft- glsoat-": (  # GitLab
        r"[\w-]{20,}(?:\.\w\w\.\w{7,})?"
    ),
    "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-": r"\d[A-Za-z0-9-]{9,}",  # Slack
    "AKIA ASIA ABIA ACCA": r"[A-Z0-9]{16}(?![A-Za-z0-9])",  # AWS
    "AIza": r"[\w-]{35,}",  # Google
    "ya29. GOCSPX-": r"[\w-]{20,}",
    "sk_live_ sk_test_ rk_live_ rk_test_ whsec_": r"[A-Za-z0-9]{16,}",  # Stripe
    "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-": r"[\w-]{20,}",  # Anthropic, OpenAI
    "sk- gsk_ xai- pplx- r8_": r"[A-Za-z0-9]{32,}",
    "npm_ hf_": r"[A-Za-z0-9]{30,}",  # npm, Hugging Face
    "pypi-": r"Ag[\w-]{40,}",
    "rubygems_ doo_v1_ dop_v1_ dor_v1_ dapi pul-": r"[a-f0-9]{32,}",
    "shpat_ shpca_ shppa_ shpss_": r"[a-f0-9]{32,}",  # Shopify
    "dckr_pat_ glsa_ lin_api_ sntrys_ sntryu_ ATATT tskey-": r"[\w=-]{24,}",
    "hvs. hvb. hvr.": r"[\w-]{24,}",  # Vault
    "SG.": r"[\w-]{16,}\.[\w-]{16,}",  # SendGrid
    "AGE-SECRET-KEY-1": r"[A-Z0-9]{50,}",
    "eyJ": r"[\w-]{7,}+\.[\w-]*+\.[\w-]*+(?:\.[\w-]++\.[\w-]++)?",  # JWT
}
"""The prefixes of each well-known format, and a pattern for the rest of a token."""
_WEBHOOKS = {
    "hooks.slack.com/services/": r"[\w/]{20,}",
    "discord.com/api/webhooks/": r"[\w/-]{20,}",
}
"""The same for addresses that end in a secret."""
_PREFIXES = [*" ".join(_TOKENS).split(), *_WEBHOOKS]
_HINTS = [
    *names.NAME_HINT.pattern.replace("\\b", "").split("|"),
    "@",
    "bearer",
    "code=",
    "hmac",
    "sas",
]
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-F])|(?<=\dm))"
"""A token may follow an escape, such as `\\n`, `%3D` or the end of a colour code."""


def _one_of(prefixes: str) -> str:
    return "|".join(map(re.escape, prefixes.split()))


_FORMATS = [
    *(f"({_one_of(prefixes)}){rest}" for prefixes, rest in _TOKENS.items()),
    *(f"(?<={re.escape(address)})(){rest}" for address, rest in _WEBHOOKS.items()),
]
_TOKEN = re.compile(f"{_START}(?:{'|'.join(_FORMATS)})", re.ASCII)
_LONG_WORD = re.compile(r"[\w.=/-]{15,}", re.ASCII)
_PRIVATE_KEY = re.compile(
    r"(-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----)"
    r"(?:(?:[^-]|-(?!----)){8,}+-----END [A-Z0-9 ]*-----"
    r"|(?:\s|\\[nr])*+[\w+/=]{8}(?:[\w+/=\r\n\\])*+)"  # a key that is cut off
)
_USER_INFO = re.compile(
    r"""://(?P<user>[^\s/:?#"'<>]*)"""
    r"""(?::(?!\d*[/,])(?P<password>[^\s/"<>]*|[^\s"<>@]{1,200}))?@(?=[\w\[/])"""
)
"""The second form of `password` has a "/" that was not escaped."""
_PARAMETER = re.compile(r"""(?:[?&#]|&amp;)([\w.\[\]-]++)=([^\s&#"'<>\\]++)""")
_SIGNATURE = re.compile(r"(?i)(.*[-_])?(sig|signature|hmac|sas)")
_HEADER = re.compile(
    r"(?i)\b(?:authorization\\?[\"']?\s*[:=]\s*\\?[\"']?(?P<scheme>[a-z-]{3,12} +)?"
    r"|bearer +)(?P<value>[\w.~+/=:-]++)"
)
_COOKIE = re.compile(r"(?i)\bcookie: *+([^\s=\"']++=[^\r\n\"']++)")
_NAMED = re.compile(
    r"(?<![\w.-])(?<!://)(?=(?P<name>[\w.-]++)"
    r"""(?P<sign>=(?!=)|\\?["']?[ \t]*+[:=][ \t]*+|[ \t]++)"""
    r"""(?:\\?"(?P<double>[^"\\\n]{1,999}+)|'(?P<single>[^'\n]{1,999}+)"""
    r"""|(?P<bare>[^\s"'&;,\\]{1,9999}+)))"""
)
"""A look-ahead, so that `--env=TOKEN=x` gives both of its pairs. A URL's user, such as
`x-access-token`, is no name."""


def tokens(text: str) -> Iterator[Span]:
    """The secrets of a well-known format."""
    if "PRIVATE KEY" in text:
        for match in _PRIVATE_KEY.finditer(text):
            yield Span(*match.span(), len(match[1]))
    for word in _LONG_WORD.finditer(text):
        for match in _TOKEN.finditer(text, *word.span()):
            yield Span(*match.span(), len(match[match.lastindex or 0]))


def labelled(text: str, is_input: bool = False) -> Iterator[Span]:
    """The secrets in URLs, in headers and after a name.

    An output may only speak of a secret, as in "--token is required". So its values
    must look like secrets, unless the text `is_input`: an argument or a variable.
    """
    if "@" in text and "://" in text:
        yield from _user_info(text)
    lower = text.lower()
    if "=" in text and ("?" in text or "#" in text or "&" in text):
        yield from _parameters(text)
    if "authorization" in lower or "bearer" in lower or "cookie" in lower:
        yield from _headers(text, is_input)
    if ("=" in text or ":" in text or "--" in text) and names.NAME_HINT.search(lower):
        yield from _named(text, is_input)


def _user_info(text: str) -> Iterator[Span]:
    for match in _USER_INFO.finditer(text):
        user, password = match["user"], match["password"] or ""
        has_password = password not in ("", "x-oauth-basic")
        if has_password and not names.is_placeholder(password):
            yield Span(*match.span("password"))
        # A token may stand in the user's place.
        is_long = len(user) >= (20 if has_password else 12) and "@" not in user
        is_token = is_long or (not has_password and names.looks_random(user))
        is_login = text.endswith(("ssh", "sftp"), 0, match.start())
        if is_token and not is_login and not names.is_placeholder(user):
            yield Span(*match.span("user"))


def _parameters(text: str) -> Iterator[Span]:
    for match in _PARAMETER.finditer(text):
        name, value = match.groups()
        if name == "code" or _SIGNATURE.fullmatch(name):
            is_secret = names.looks_random(value)
        else:
            is_secret = names.holds_secret(name, value) and not _is_setting(value)
        if is_secret:
            yield Span(*match.span(2))


def _headers(text: str, is_input: bool) -> Iterator[Span]:
    for match in _HEADER.finditer(text):
        value, scheme = match["value"], (match["scheme"] or "").strip().lower()
        is_sure = is_input or (scheme in ("basic", "bearer") and len(value) >= 12)
        if names.looks_random(value) or (is_sure and not is_ordinary(value)):
            yield Span(*match.span("value"))
    for match in _COOKIE.finditer(text):
        yield Span(*match.span(1))


def _named(text: str, is_input: bool) -> Iterator[Span]:
    for match in _NAMED.finditer(text):
        name, sign, group = match["name"], match["sign"], match.lastgroup or 0
        value, is_option = match[group], name.startswith("-")
        if sign.isspace() and (not is_option or value.startswith("-")):
            continue
        if not names.holds_secret(name, value) or _is_setting(value):
            continue
        if is_input:
            is_secret = not value.startswith("//")
        elif sign == "=" and (is_option or name.isupper()):
            is_word = re.fullmatch("[A-Z_]+", value)  # as in the help, --token=TOKEN
            is_secret = not is_word
        else:
            is_secret = names.is_secret_key(name) and names.looks_random(value)
        if is_secret:
            yield Span(*match.span(group))


def _is_setting(value: str) -> bool:
    return is_ordinary(value) or len(value) < 4


def may_hold_secret(text: str) -> bool:
    """False only if `tokens` and `labelled` find nothing in any text that this one is part of."""
    lower = text.lower()
    has_hint = any(hint in lower for hint in _HINTS)
    return has_hint or any(prefix in text for prefix in _PREFIXES)
