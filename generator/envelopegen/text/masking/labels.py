"""Finds the secrets that a text labels: in URLs, in headers, and after a name or option."""

from __future__ import annotations

import re
from collections.abc import Iterator

from envelopegen.text.masking import logins, names
from envelopegen.text.masking.formats import Span
from envelopegen.text.masking.vocabulary import continues_a_sentence, is_ordinary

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
_NAME = re.compile(
    r"(?<![\w.-])(?<!://)(?P<name>[\w.-]++)"
    r"""(?P<sign>=(?!=)|\\?["']?[ \t]*+(?::|=(?!=))[ \t]*+|[ \t]++)"""
)
"""A URL's user, such as `x-access-token`, is no name."""
_QUOTED = re.compile(
    r"""'((?:'"'"'|'\\''|[^'\n])*+)|"((?:\\.|[^"\n])*+)|\\"((?:(?!\\").)*+)"""
)
"""The closing quote is left out, since the text may be cut short."""
_SHELL_WORD = re.compile(r"""(?:\\ |(?!\\?"(?:[,}\]\s]|$))\S)++""")
"""A quote that closes a string around the word is no part of it."""
_ITEM = re.compile(r"""[^\s"'&;,\\]++""")
_TO_SEMICOLON = re.compile(r"""[^;"\r\n]++""")
_REST_OF_LINE = re.compile(r"[^\r\n]++")
_LAST_WORD = re.compile(r"\S++(?=[ \t\r]*+$)", re.MULTILINE)
_TWO_VARIABLES = re.compile(r"^\w+=.*\n\w+=", re.MULTILINE)
_HINTS = ("@", "bearer", "code=", "hmac", "sas", "sig", *names.HINTS)


def labelled(text: str, is_input: bool = False) -> Iterator[Span]:
    """An output may only speak of a secret, as in "--token is required". An argument or a
    variable does not, and for those the text `is_input`."""
    if "@" in text and "://" in text:
        yield from _user_info(text)
    lower = text.lower()
    if "=" in text and ("?" in text or "#" in text or "&" in text):
        yield from _parameters(text)
    if "authorization" in lower or "bearer" in lower or "cookie" in lower:
        yield from _headers(text, is_input)
    if any(sign in text for sign in ("=", ":", "-", " set ")) and names.has_hint(lower):
        yield from _named(text, is_input)
    yield from logins.in_text(text)


def may_be_in(text: str) -> bool:
    """False only if `labelled` finds nothing, whatever quoted text is around this one."""
    lower = text.lower()
    return any(hint in lower for hint in _HINTS) or logins.may_be_in(text)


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
            is_secret = _holds_secret(name, value)
        if is_secret:
            yield Span(*match.span(2))


def _headers(text: str, is_input: bool) -> Iterator[Span]:
    for match in _HEADER.finditer(text):
        value, scheme = match["value"], (match["scheme"] or "").strip().lower()
        is_sure = is_input or scheme in ("basic", "bearer", "token")
        if names.looks_random(value) or (is_sure and not _is_word(value)):
            yield Span(*match.span("value"))
    for match in _COOKIE.finditer(text):
        yield Span(*match.span(1))


def _named(text: str, is_input: bool) -> Iterator[Span]:
    lists_variables = bool(_TWO_VARIABLES.search(text))
    for label in _NAME.finditer(text):
        name, sign = label.groups()
        is_option = name.startswith("-")
        if names.secrecy(name) == "plain":
            continue
        is_set = text.endswith(" set ", 0, label.start())  # config set password VALUE
        if sign.isspace() and not (is_option or is_set):
            continue
        if not (found := _value_after(label, lists_variables)):
            continue
        span, is_assigned = found
        value = text[span.start : span.end]
        if value.startswith("//") or not _holds_secret(name, value):
            continue
        kind = "secret" if is_input or is_option else names.key_secrecy(name)
        if (
            kind == "secret"
            and (is_assigned or is_input)
            or kind != "plain"
            and names.looks_random(value)
        ):
            yield span


def _value_after(
    label: re.Match[str], lists_variables: bool
) -> tuple[Span, bool] | None:
    """Where the value is, and whether it is surely one. Prose has colons too."""
    text, (start, end), (name, sign) = label.string, label.span(), label.groups()
    is_header = sign == ": " and "-" in name
    if (sign == "=" or is_header) and (
        around := _QUOTED.match(text, max(start - 1, 0))
    ):
        return Span(end, around.end()), True  # as in: -e 'PASSWORD=two words'
    if quoted := _QUOTED.match(text, end):
        return Span(*quoted.span(quoted.lastindex or 0)), True
    before = text[max(start - 40, 0) : start].rstrip(" \t")[-1:]
    starts_line = before in ("", "\n")
    if sign.isspace():
        patterns = [] if logins.OPTION.match(text, end) else [_SHELL_WORD]
    elif sign != "=":
        patterns = [_LAST_WORD, _ITEM] if starts_line and sign != ":" else [_ITEM]
    elif starts_line and lists_variables:
        patterns = [_REST_OF_LINE]
    elif before == ";" and not name.isupper():  # a connection string
        patterns = [_TO_SEMICOLON]
    else:
        patterns = [_ITEM if before in ("?", "&", "(") else _SHELL_WORD]
    for pattern in patterns:
        if value := pattern.match(text, end):
            return Span(*value.span()), pattern is not _ITEM or sign == "="
    return None


def _holds_secret(name: str, value: str) -> bool:
    """Not for a setting such as `auth=none`, nor for a help text's `--token=TOKEN`."""
    bare = value.rstrip(".,;:)]")
    is_help = bare.isupper() and bare.replace("_", "-") in name.upper().replace(
        "_", "-"
    )
    if is_help or continues_a_sentence(bare) or not names.holds_secret(name, value):
        return False
    return names.is_password(name) or not (_is_word(bare) or len(value) < 4)


def _is_word(value: str) -> bool:
    return is_ordinary(value) or continues_a_sentence(value)
