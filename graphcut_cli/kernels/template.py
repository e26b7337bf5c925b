"""Reading XML elements that differ from a known one only in their values."""

import cython
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memcmp


def read_repeats(
    text: cython.const_uchar[::1], at: cython.Py_ssize_t, pieces: list[bytes]
) -> tuple[list[str], int]:
    """Read elements made of these pieces with a value between each two, for as long as they come.

    A value must mean what it spells: it has no entity, markup, quote or control character. Return
    all the values in order, and where the last whole element ends.
    """
    plain = np.arange(256) >= ord(" ")
    plain[list(b'<>&"')] = False
    is_plain: cython.uchar[::1] = plain.view(np.uint8)
    fixed: cython.const_uchar[::1] = b"".join(pieces)
    bound: cython.Py_ssize_t[::1] = np.cumsum([0, *map(len, pieces)], dtype=np.intp)
    values: list[str] = []
    last: cython.Py_ssize_t = len(pieces) - 1
    size = text.shape[0]
    while True:
        end = at
        while at < size and text[at] in b" \t\n":
            at += 1
        for piece in range(last + 1):
            length = bound[piece + 1] - bound[piece]
            if at + length >= size or memcmp(
                cython.address(text[at]), cython.address(fixed[bound[piece]]), length
            ):
                del values[len(values) - piece :]
                return values, end
            begin = at = at + length
            if piece < last:
                # XML forbids U+FFFE and U+FFFF, which start with these two bytes.
                while at + 1 < size and is_plain[text[at]]:
                    if text[at] == 0xEF and text[at + 1] == 0xBF:
                        break
                    at += 1
                value = cython.cast(cython.p_char, cython.address(text[begin]))
                values.append(PyUnicode_DecodeUTF8(value, at - begin, cython.NULL))
