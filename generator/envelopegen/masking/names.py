"""Whether the value of a variable, option, header, parameter or key is a secret."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from typing import Literal

from envelopegen.masking.vocabulary import is_ordinary
from envelopegen.words import words

Secrecy = Literal["secret", "maybe", "plain"]
"""The value of a "maybe" name, such as `key`, is a secret only if it looks random."""

_SECRET_WORD = re.compile(
    r"\w*(token|secret|password|passwd|passphrase|passcode|credentials?)"
    r"|(api|access|private|secret|auth|master|license)key|authorization|sshpass"
)
_SECRET_AT_THE_END = re.compile(r"auth|cookie|creds|jwt|key|otp|pass|pat|pw|pwd")
_MAYBE_SECRET_WORD = re.compile(r"bearer|(api)?keys|passwords|secrets|tokens")
_ABOUT_A_SECRET = re.compile(
    r"(algorithm|arn|backend|budget|cmd|command|count|dir|directory|enabled|endpoint"
    r"|env|expiry|field|file|format|header|helper|host|kind|label|length|lifetime|limit"
    r"|method|mode|name|path|policy|prefix|prompt|provider|ref|region|scope|size|sock"
    r"|source|stdin|store|timeout|ttl|type|uri|url|usage|user|username|var|version)s?"
)
"""A later word that makes `TOKEN_FILE` or `PASSWORD_LENGTH` no secret."""
_SWITCH_OR_COUNT = re.compile(
    r"allow|ask|disable|enable|has|hide|is|max|min|no|num|print|require|show|skip"
    r"|total|use|with|without"
)
"""A first word that makes `--no-auth` or `MAX_TOKEN` no secret."""
_OTHER_KIND = re.compile(
    r"bos|cache|continuation|eos|foreign|group|idempotency|index|lookup|next|object|pad"
    r"|page|pagination|partition|primary|project|pub|public|routing|row|s3|sort|stop"
)
"""The word before that makes `sort_key` or `page_token` no secret."""
_PLACEHOLDER = re.compile(r"\*+|\$\{.*|\$\(.*|\$[A-Z_]+|<.*>|\{.*\}|\[.*\]|%\w+%|\W*")
_FILE = re.compile(r"[\w./~\\:-]+\.(cfg|conf|crt|env|ini|json|key|pem|toml|txt|ya?ml)")
_NOT_RANDOM = re.compile(
    r"[\^~<>=v]*\d+\.\d.*|\d{4}-\d\d-\d\d.*|\w+://.*|[\w.]+[(\[].*|[A-Z\d]+(_[A-Z\d]+)+"
)
"""A version, a date, a URL, a call in source code, or the name of a variable."""

NAME_HINT = re.compile("token|secret|pass|pw|auth|key|cred|cookie|jwt|otp|pat\\b|sig")
"""Lower-case text without a match has no name of a secret in it."""


@lru_cache(maxsize=4096)
def secrecy(name: str) -> Secrecy:
    parts = [word.lower().rstrip("0123456789") for word in words(name)]
    parts = list(filter(None, parts))
    if name in ("PWD", "OLDPWD") or not parts or _SWITCH_OR_COUNT.fullmatch(parts[0]):
        return "plain"
    found: Secrecy = "plain"
    for index, word in enumerate(parts):
        before = parts[index - 1] if index else ""
        if _ABOUT_A_SECRET.fullmatch(word) or _OTHER_KIND.fullmatch(before):
            found = "plain"
        elif _SECRET_WORD.fullmatch(word) or _SECRET_WORD.fullmatch(before + word):
            found = "secret"
        elif _SECRET_AT_THE_END.fullmatch(word) and found != "secret":
            is_last = index == len(parts) - 1
            found = "secret" if is_last and parts != ["key"] else "maybe"
        elif _MAYBE_SECRET_WORD.fullmatch(word) and found != "secret":
            found = "maybe"
    return found


@lru_cache(maxsize=4096)
def is_secret_key(key: str) -> bool:
    """For a key of an output, where `key`, `token_id` and `cache_key` are ordinary."""
    parts = [word.lower() for word in words(key)]
    endings = "".join(parts[-1:]), "".join(parts[-2:])
    return secrecy(key) == "secret" and any(
        _SECRET_WORD.fullmatch(ending) or ending in ("auth", "pwd", "cookie")
        for ending in endings
    )


def is_secret_entry(key: str, value: str) -> bool:
    """For an output, which may only speak of a secret: `"password": "required"`."""
    if not (is_secret_key(key) and holds_secret(key, value)):
        return False
    shortest = 6 if "pass" in key.lower() else 12
    if len(value) >= shortest and len(value.split()) == 1:
        return not (is_ordinary(value) or _NOT_RANDOM.fullmatch(value))
    return looks_random(value)


def holds_secret(name: str, value: str) -> bool:
    kind = secrecy(name)
    if kind == "plain" or is_placeholder(value) or _is_path(value):
        return False
    return kind == "secret" or looks_random(value)


def is_placeholder(value: str) -> bool:
    """Such as `***`, `$TOKEN` or `<password>`."""
    return bool(_PLACEHOLDER.fullmatch(value)) and '":' not in value


def looks_random(value: str) -> bool:
    """One word of 8 characters or more, with letters and digits or long in mixed case."""
    if len(value) < 8 or len(value.split()) > 1 or _NOT_RANDOM.fullmatch(value):
        return False
    if re.search(r"\d", value):
        return bool(re.search("[A-Za-z]", value))
    return len(value) >= 20 and len(re.findall("[A-Z]", value)) > len(value) / 4


def _is_path(value: str) -> bool:
    """Base64 may start with a slash too, so a path must exist or end like a file."""
    if value.startswith(("./", "../", "~/", "/home/", "/project/", "/sandbox/")):
        return True
    return bool(_FILE.fullmatch(value)) or (
        os.path.isabs(value) and os.path.exists(value)
    )
