"""Numbering the distinct names in a text."""

from typing import Any

import cython
import numpy as np
from cython.cimports.graphcut_cli.kernels.cache import prefetch
from cython.cimports.libc.string import memcmp, memcpy

# Keys of long names are hashes, marked by the top bit. A short name is its own key.
HASHED = cython.declare(cython.ulonglong, 0x8000000000000000)
MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


@cython.final
@cython.cclass
class NameTable:
    """A hash table that numbers names from 0 in order of appearance."""

    slot: cython.ulonglong[:, ::1]  # key (0 if free), and number
    shift: cython.int
    pool: cython.uchar[::1]  # the names, each ended by a zero byte
    offset: cython.longlong[::1]
    count: cython.Py_ssize_t

    def __init__(self) -> None:
        self.slot, self.shift = np.zeros((2, 2), np.uint64), 63
        self.pool, self.offset, self.count = np.zeros(1, np.uint8), np.zeros(1, np.int64), 0

    def names(self) -> list[str]:
        return bytes(self.pool[: self.offset[self.count]]).decode().split("\0")[: self.count]

    def number(self, text: cython.const_uchar[::1], span: cython.const_longlong[:, ::1]) -> Any:
        """Return the number of the name in each span."""
        result = np.empty(span.shape[0], np.int32)
        number: cython.int[::1] = result
        key: cython.ulonglong[::1] = np.empty(span.shape[0], np.uint64)
        length: cython.longlong = 0
        with cython.nogil:
            for field in range(span.shape[0]):
                key[field] = _key_of(text, span[field, 0], span[field, 1])
                length += span[field, 1] - span[field, 0] + 1
        self._reserve(span.shape[0], length)
        with cython.nogil:
            for field in range(span.shape[0]):
                ahead = key[min(field + 24, span.shape[0] - 1)]
                prefetch(cython.address(self.slot[(ahead * MIXER) >> self.shift, 0]))
                name = cython.address(text[span[field, 0]])
                number[field] = self._find(key[field], name, span[field, 1] - span[field, 0])
        return result

    @cython.cfunc
    @cython.inline
    @cython.nogil
    def _find(
        self, key: cython.ulonglong, name: cython.p_const_uchar, length: cython.longlong
    ) -> cython.int:
        place = (key * MIXER) >> self.shift
        while self.slot[place, 0]:
            if self.slot[place, 0] == key:
                number = self.slot[place, 1]
                if key < HASHED or (
                    self.offset[number + 1] - self.offset[number] == length + 1
                    and memcmp(cython.address(self.pool[self.offset[number]]), name, length) == 0
                ):
                    return number
            place = (place + 1) & (self.slot.shape[0] - 1)
        self.slot[place, 0], self.slot[place, 1] = key, self.count
        memcpy(cython.address(self.pool[self.offset[self.count]]), name, length)
        self.offset[self.count + 1] = self.offset[self.count] + length + 1
        self.count += 1
        return self.count - 1

    def _reserve(self, names: cython.longlong, length: cython.longlong) -> None:
        """Make room for this many more names, of this total length."""
        place: cython.ulonglong
        names += self.count
        length += self.offset[self.count]
        if length > self.pool.shape[0]:
            self.pool = np.concatenate([self.pool, np.zeros(length, np.uint8)])
        if names >= self.offset.shape[0]:
            self.offset = np.concatenate([self.offset, np.zeros(names, np.int64)])
        if 2 * names < self.slot.shape[0]:
            return
        old = self.slot
        self.shift = 64 - int(2 * names).bit_length()
        self.slot = np.zeros((1 << (64 - self.shift), 2), np.uint64)
        for entry in range(old.shape[0]):
            if old[entry, 0]:
                place = (old[entry, 0] * MIXER) >> self.shift
                while self.slot[place, 0]:
                    place = (place + 1) & (self.slot.shape[0] - 1)
                self.slot[place, 0], self.slot[place, 1] = old[entry, 0], old[entry, 1]


@cython.cfunc
@cython.inline
@cython.nogil
def _key_of(
    text: cython.const_uchar[::1], begin: cython.longlong, end: cython.longlong
) -> cython.ulonglong:
    key: cython.ulonglong = 1
    word: cython.ulonglong = 0
    if end - begin < 8:
        for at in range(begin, end):
            key = key << 8 | text[at]
        return key
    while begin < end:
        memcpy(cython.address(word), cython.address(text[min(begin, end - 8)]), 8)
        key = (key ^ word) * MIXER
        key ^= key >> 29
        begin += 8
    return key | HASHED
