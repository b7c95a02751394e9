"""Serves many copies of one emulated estate from memory, so that a benchmark does not measure the emulator.

A copy has other ids, and another word in its names. Each is as long as the original, which keeps every format valid.
"""

import re
import string
import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from lab.gateway import wire
from lab.gateway.messages import Call, Reply, Send

LETTERS = string.ascii_lowercase
MARK = "zq"
MARK_LENGTH = 4
# Hexadecimal ids, the start of a UUID, and ids in capitals such as a hosted zone's.
ID = re.compile(r"(?<![0-9a-f])(?:[0-9a-f]{16,17}|[0-9a-f]{8}(?=-[0-9a-f]{4}-))(?![0-9a-f])|\b[A-Z0-9]{13,22}\b")
WORD = re.compile(rf"{MARK}([a-z])([a-z])")


class Copies:
    """A rule. `word` is in the names of the estate's resources, and `texts` hold their ids."""

    def __init__(self, word: str, texts: Iterable[str]) -> None:
        if len(word) != MARK_LENGTH:
            raise ValueError(f"the word must have {MARK_LENGTH} letters")
        self.count = 1
        self.delay = 0.0
        self._word = word
        self._ids: dict[str, str] = {found[MARK_LENGTH:]: found for text in texts for found in ID.findall(text)}
        self._replies: dict[tuple[object, ...], Reply] = {}

    def __call__(self, call: Call, send: Send) -> Reply:
        time.sleep(self.delay)
        numbers, target, body = self._traced(call.target, call.body.decode("latin-1"))
        key = (call.method, call.region, call.name, target, body)
        if key not in self._replies:
            self._replies[key] = send(Call.parse(call.method, target, call.headers, body.encode("latin-1")))
        original = self._replies[key]
        if len(numbers) > 1:
            return self._listing(call, original, numbers)
        for number in numbers:
            headers = {name: value for name, value in original.headers.items() if "crc32" not in name.lower()}
            return Reply(original.status, headers, self.copy(original.body.decode("latin-1"), number).encode("latin-1"))
        if (*key, self.count) not in self._replies:
            self._replies[(*key, self.count)] = self._listing(call, original, range(self.count))
        return self._replies[(*key, self.count)]

    def copy(self, text: str, number: int) -> str:
        def renumbered(found: re.Match[str]) -> str:
            # In CBOR, the byte after an id can look like one more of its digits.
            is_known = any(self._ids.get(own[MARK_LENGTH:]) == own for own in (found[0], found[0][:-1]))
            return f"9{number:03}{found[0][MARK_LENGTH:]}" if is_known else found[0]

        word = MARK + LETTERS[number // len(LETTERS)] + LETTERS[number % len(LETTERS)]
        return ID.sub(renumbered, text).replace(self._word, word)

    def _traced(self, target: str, body: str) -> tuple[list[int], str, str]:
        """Which copies a request is about, and the same request about the original."""
        numbers: list[int] = []

        def original_id(found: re.Match[str]) -> str:
            known = self._ids.get(found[0][MARK_LENGTH:], found[0])
            numbers.extend([int(found[0][1:MARK_LENGTH])] if known != found[0] else [])
            return known

        def original_word(found: re.Match[str]) -> str:
            numbers.append(LETTERS.index(found[1]) * len(LETTERS) + LETTERS.index(found[2]))
            return self._word

        target, body = (WORD.sub(original_word, ID.sub(original_id, text)) for text in (target, body))
        return sorted(set(numbers)), target, body

    def _listing(self, call: Call, reply: Reply, numbers: Iterable[int]) -> Reply:
        text = reply.body.decode("latin-1")
        if reply.status >= 300 or self.copy(text, 0) == text:
            return reply
        each = (replace(reply, body=self.copy(text, number).encode("latin-1")) for number in numbers)
        return wire.encode(call, _joined([wire.decode(call, copy) for copy in each]))


def _joined(copies: list[Any]) -> Any:
    """One reply with the items of all. What is the same in every copy, such as AWS's defaults, is there once."""
    match copies[0]:
        case dict():
            return {name: _joined([copy[name] for copy in copies]) for name in copies[0]}
        case list():
            return list({repr(item): item for copy in copies for item in copy}.values())
    return copies[0]
