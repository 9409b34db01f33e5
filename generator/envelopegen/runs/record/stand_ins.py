"""What takes the place of a secret or an e-mail address in one capture."""

from __future__ import annotations

import re
from itertools import count
from typing import Literal

from envelopegen.text.masking import MASK
from envelopegen.text.masking.formats import replace_addresses

Form = Literal["mask", "length", "characters"]
"""How much of a secret's form stays, for a contract that `***` would break: its public
prefix and length, or also which characters are digits, letters and separators. With
either, an address keeps its domain."""
_ADDRESS = re.compile(r"user\d+@(.*)")
_DOMAIN = "example.com"
_FILLED = re.compile(r"[^\s._-]")
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+-]+Z?")


class StandIns:
    def __init__(self, text: str, form: Form) -> None:
        """`text` holds the addresses to come. Their stand-ins sort as they do."""
        self._form, self._keep_form = form, form != "mask"
        self._secrets: dict[str, int] = {}
        self._addresses: dict[str, str] = {}
        found: set[str] = set()

        def note(address: str) -> str:
            found.add(address)
            return ""

        replace_addresses(text, note)
        self._taken = set(filter(self._is_stand_in, found))
        self._numbers, self._width = count(1), len(str(len(found)))
        for address in sorted(found):
            self.address(address)

    def secret(self, secret: str, prefix: int) -> str:
        if not self._keep_form:
            return MASK
        rest = secret[prefix:]
        if self._form == "characters":
            if _TIMESTAMP.fullmatch(secret):
                return re.sub(r"\d", "1", secret)
            return secret[:prefix] + "".join(map(_same_kind, rest))
        room = len(_FILLED.findall(rest))
        number = self._secrets.setdefault(secret, len(self._secrets) + 1)
        digits = iter(str(number).zfill(room))
        return secret[:prefix] + _FILLED.sub(lambda _: next(digits), rest)

    def number(self, secret: str) -> str:
        return "1".ljust(len(secret), "0") if self._keep_form else "0"

    def address(self, address: str) -> str:
        if self._is_stand_in(address):
            return address
        domain = address.partition("@")[2] if self._keep_form else _DOMAIN
        while address not in self._addresses:
            stand_in = f"user{next(self._numbers):0{self._width}}@{domain}"
            if stand_in not in self._taken:
                self._addresses[address] = stand_in
        return self._addresses[address]

    def _is_stand_in(self, address: str) -> bool:
        match = _ADDRESS.fullmatch(address)
        return bool(match and (self._keep_form or match[1] == _DOMAIN))


def _same_kind(character: str) -> str:
    if character.isdigit():
        return "1"
    if character.isalpha():
        return "A" if character.isupper() else "a"
    return character if character in " \n._-:/@+=" else "*"
