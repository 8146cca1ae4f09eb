"""All that is known under each key, as a hash table at the end of the index's file.

A text's words are looked up by the thousand, and one read of a record takes a fraction of the time of a query.
"""

import struct
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import IO, get_args
from zlib import crc32

from geoagent.adapters.cached_index import CachedIndex
from geoagent.adapters.gazetteer.tables import WORD_CLASSES
from geoagent.adapters.sieve import sieve_of, sifted
from geoagent.domain.locations import Location
from geoagent.ports.gazetteer import Form, Kind, Sense, WordClass

KINDS, FORMS = get_args(Kind), get_args(Form)
Record = tuple[bytes, str, int, Sequence[Sequence[int]]]  # a key, the marks of its classes, its frequency, its senses
Entry = tuple[tuple[Sense, ...], frozenset[WordClass], float]

_HEAD = struct.Struct("<HHBB")  # the length of the key, the number of senses, a bit for each class, the frequency
_SENSE = struct.Struct("<hBBIIIIIii")  # as in `Sense`, with the prominence in hundredths
_SIEVE_BYTES = 2**20  # of the keys that have senses
_SLOTS = 1_200_007  # each holds where a record starts, in steps of _ALIGNMENT, and eight bits of its key's checksum
_ALIGNMENT = 8
_FIRST_READ = 256
_CLASSES = [
    frozenset(each for bit, each in enumerate(WORD_CLASSES.values()) if bits >> bit & 1)
    for bits in range(2 ** len(WORD_CLASSES))
]
_UNKNOWN: Entry = ((), frozenset(), 0.0)


def append_lexicon(file: IO[bytes], records: Iterable[Record]) -> None:
    """The records, then the slots, then the sieve."""
    slots, checksums = array("I", [0]) * _SLOTS, array("I")
    start = file.write(bytes(_ALIGNMENT))  # so that no record's slot looks empty
    for key, marks, frequency, senses in records:
        bits = sum(1 << bit for bit, mark in enumerate(WORD_CLASSES) if mark in marks) if marks else 0
        record = _HEAD.pack(len(key), len(senses), bits, frequency) + key
        checksum = crc32(key)
        if senses:
            record += b"".join([_SENSE.pack(*sense) for sense in senses])
            checksums.append(checksum)
        at = checksum % _SLOTS
        while slots[at]:
            at = (at + 1) % _SLOTS
        slots[at] = start // _ALIGNMENT << 8 | checksum >> 24
        start += file.write(record + bytes(-len(record) % _ALIGNMENT))
    file.write(slots)
    file.write(sieve_of(checksums, _SIEVE_BYTES))


class Lexicon:
    def __init__(self, index: CachedIndex, start: int, place: Callable[[int], Location]) -> None:
        self._index, self._read, self._start, self._place = index, index.read, start, place
        size = 4 * _SLOTS + _SIEVE_BYTES
        tables = self._read(index.path.stat().st_size - size, size)
        self._slots = memoryview(tables)[:-_SIEVE_BYTES].cast("I")
        self._sieve = tables[-_SIEVE_BYTES:]

    def sifted(self, names: Iterable[str], keys: Iterable[bytes]) -> list[tuple[str, bytes]]:
        """Less most of those that are no place's."""
        return sifted(self._sieve, names, keys)

    def entry(self, key: bytes) -> Entry:
        try:
            return self._entry(key)
        except (struct.error, IndexError):
            self._index.check()
            return self._entry(key)

    def _entry(self, key: bytes) -> Entry:
        checksum, slots = crc32(key), self._slots
        at = checksum % _SLOTS
        while slot := slots[at]:
            at = (at + 1) % _SLOTS
            if slot & 255 != checksum >> 24:
                continue
            start = self._start + (slot >> 8) * _ALIGNMENT
            record = self._read(start, _FIRST_READ)
            length, count, bits, frequency = _HEAD.unpack_from(record)
            first = _HEAD.size + length
            end = first + count * _SENSE.size
            if end > _FIRST_READ:
                record = self._read(start, end)
            classes = _CLASSES[bits]
            if record[_HEAD.size : first] == key:
                return self._senses(record[first:end]) if count else (), classes, frequency / 10
        return _UNKNOWN

    def _senses(self, packed: bytes) -> tuple[Sense, ...]:
        fetch, new = self._place, tuple.__new__  # Sense(...) takes twice as long
        return tuple(
            [
                new(Sense, (fame / 100, KINDS[kind], FORMS[form], own, up, up2, province, country, cell, cell2, fetch))
                for fame, kind, form, own, up, up2, province, country, cell, cell2 in _SENSE.iter_unpack(packed)
            ]
        )
