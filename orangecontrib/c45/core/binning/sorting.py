"""Sorts entries by their 32-bit codes. NumPy's sorts cannot be called from a kernel."""

import numpy as np

from ..runtime.jit import helper, inlined
from ..runtime.prefetch import prefetch

ENTRY = np.dtype((np.record, [("code", "u4"), ("label", "u4"), ("weight", "f8")]))

#: So many entries are best sorted by insertion.
FEW = 24
_CACHED_BITS, _STREAMED_BITS = 15, 8


def new_buckets(n_entries: int) -> np.ndarray:
    return np.empty((1 << min(n_entries.bit_length(), _CACHED_BITS)) + 1, np.uint32)


@inlined
def bit_length(number: int) -> int:
    bits = 0
    while number >> bits:
        bits += 1
    return bits


@inlined
def digit_bits(n_entries: int) -> int:
    """About a bucket for each entry, but far fewer where the entries do not fit the processor's cache."""
    bits = bit_length(n_entries)
    return bits if bits <= _CACHED_BITS else _STREAMED_BITS


@inlined
def counts_to_starts(buckets: np.ndarray) -> int:
    """Returns the greatest count."""
    start, fullest = 0, 0
    for bucket in range(len(buckets)):
        size = int(buckets[bucket])
        buckets[bucket] = start
        start += size
        fullest = max(fullest, size)
    return fullest


@helper
def sort_by_digits(entries: np.ndarray, spare: np.ndarray, buckets: np.ndarray, lowest: int, bits: int) -> None:
    """Sorts by the last `bits` bits of code - lowest, least significant digit first."""
    passes = -(-bits // digit_bits(len(entries)))
    width = -(-bits // passes)
    starts, mask = buckets[: 1 << width], (1 << width) - 1
    source, target = entries, spare[: len(entries)]
    for turn in range(passes):
        shift = turn * width
        starts[:] = 0
        for entry in source:
            starts[np.uint64((entry.code - lowest) >> shift & mask)] += 1
        counts_to_starts(starts)
        for entry in source:
            digit = np.uint64((entry.code - lowest) >> shift & mask)
            place = starts[digit]
            starts[digit] = place + 1
            target[place] = entry
            prefetch(target, place + 8)
        source, target = target, source
    if passes % 2:
        for position in range(len(entries)):
            entries[position] = source[position]


@helper
def sort_by_insertion(entries: np.ndarray) -> None:
    for end in range(1, len(entries)):
        code = entries[end].code
        if entries[end - 1].code > code:
            label, weight, at = entries[end].label, entries[end].weight, end
            while at > 0 and entries[at - 1].code > code:
                entries[at] = entries[at - 1]
                at -= 1
            entries[at].code, entries[at].label, entries[at].weight = code, label, weight
