"""Python's big integers as vector registers: one 32-bit lane for each row.

Adding two such integers, or multiplying one by a small number, acts on every lane at once. Lanes
may overflow into each other on the way, as long as each ends from 0 to `LARGEST`. The top bit is
kept free so that it can hold the result of a comparison.
"""

import sys
from array import array
from collections.abc import Iterable

LANE_BITS = 32
LARGEST = 2**31 - 1
TOP_BIT = bytes(byte >> 7 for byte in range(256))


class Lanes:
    """The operations on integers of `count` lanes."""

    def __init__(self, count: int) -> None:
        self.count = count
        self.ones = int.from_bytes(b"\1\0\0\0" * count, "little")
        self.tops = self.ones << (LANE_BITS - 1)

    def unpack(self, packed: int) -> array[int]:
        """The value of each lane."""
        return lanes_of("I", packed.to_bytes(4 * self.count, "little"))

    def signed(self, packed: int) -> array[int]:
        """The value of each lane, where some may be negative."""
        return lanes_of("i", ((packed + self.tops) ^ self.tops).to_bytes(4 * self.count, "little"))

    def at_most(self, packed: int, limits: int) -> int:
        """The top bit of each lane that is no larger than the same lane of `limits`."""
        return ((limits | self.tops) - packed) & self.tops

    def minimum(self, a: int, b: int) -> int:
        """The smaller of each pair of lanes."""
        return a ^ ((a ^ b) & mask_of(self.at_most(b, a)))

    def flagged(self, flags: int) -> list[int]:
        """The numbers of the lanes whose top bit is set."""
        return places_of_byte(flags.to_bytes(4 * self.count, "little")[3::4].translate(TOP_BIT))


def mask_of(flags: int) -> int:
    """`LARGEST` in each lane whose top bit is set, and 0 in the others."""
    return flags - (flags >> (LANE_BITS - 1))


def lanes_of(typecode: str, packed: bytes) -> array[int]:
    """The value of each lane. The typecode is "I" for lanes of 32 bits, and "H" for 16."""
    return _little_endian(array(typecode, packed))


def places_of_byte(flags: bytes | bytearray, value: int = 1) -> list[int]:
    """The positions of the bytes that have this value."""
    find, places = flags.find, []
    at = find(value)
    while at >= 0:
        places.append(at)
        at = find(value, at + 1)
    return places


def pack(values: Iterable[int]) -> int:
    """One integer with a lane for each value."""
    return int.from_bytes(_little_endian(array("I", values)), "little")


def weighted_sum(columns: Iterable[int], weights: Iterable[int]) -> int:
    """The dot product of every row with `weights`. Lanes may be negative until more is added."""
    gains = losses = 0
    for column, weight in zip(columns, weights):
        if weight > 0:
            gains += column * weight
        elif weight < 0:
            losses += column * -weight
    return gains - losses


def sample_stride(count: int, k: int) -> int:
    """How thinly to sample lanes for a first bound on the k-th smallest.

    A thinner sample is quicker to sort, but lets more rows through.
    """
    return max(1, int((count / k) ** 0.5 * 0.45))


def _little_endian(values: array[int]) -> array[int]:
    if sys.byteorder == "big":
        values.byteswap()
    return values
