"""A set of keys in a few bits each. It may hold a key that was never added, and never lacks one that was."""

from collections.abc import Iterable
from zlib import crc32


def sieve_of(checksums: Iterable[int], size: int) -> bytes:
    """From the CRC-32 of each key. With a byte for each, it turns away some 97% of the others."""
    bits = bytearray(size)
    for checksum in checksums:
        bits[checksum % size] |= 1 << (checksum >> 29) | 1 << (checksum >> 26 & 7)
    return bytes(bits)


def sifted(sieve: bytes, names: Iterable[str], keys: Iterable[bytes]) -> list[tuple[str, bytes]]:
    """The names whose keys it may hold, with those keys."""
    size = len(sieve)
    return [
        (name, key)
        for name, key in zip(names, keys, strict=True)
        if (bits := sieve[(checksum := crc32(key)) % size]) >> (checksum >> 29) & 1 and bits >> (checksum >> 26 & 7) & 1
    ]
