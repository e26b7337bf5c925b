"""Splitting UTF-8 text into fields, and reading fields as numbers."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.float import DBL_MAX, DBL_MIN
from cython.cimports.libc.math import INFINITY, NAN, fma
from cython.cimports.libc.stdio import snprintf
from cython.cimports.libc.stdlib import strtod

NEWLINE = cython.declare(cython.uchar, 10)
QUOTE = cython.declare(cython.uchar, 34)
SPACE = cython.declare(cython.uchar, 32)
NINETEEN_DIGITS = cython.declare(cython.ulonglong, 1_000_000_000_000_000_000)


def split_rows(
    text: cython.const_uchar[::1],
    at: cython.Py_ssize_t,
    line: cython.longlong,
    size: cython.Py_ssize_t,
    delimiter: cython.uchar,
    comment_marks: bytes,
) -> tuple[Any, Any, Any, int, int]:
    """Split rows from `at` until about `size` fields are found. The text ends with a newline.

    A space as delimiter means any run of blanks. Comments, empty rows and a row's trailing empty
    fields are dropped. A span leaves out a field's quotes, unless the field holds doubled ones.
    Return the fields' spans, each row's first field, each row's line, and where to go on.
    After a bad quote the place to go on is -1, with the quote's line.
    """
    spans = np.empty((size + 64, 2), np.int64)
    starts, lines = np.zeros(size + 2, np.int64), np.empty(size + 1, np.int64)
    span: cython.longlong[:, ::1] = spans
    row_start: cython.longlong[::1] = starts
    row_line: cython.longlong[::1] = lines
    kinds = np.zeros((3, 256), np.uint8)
    kinds[0, [9, 11, 12, 32]] = 1
    kinds[0, delimiter] = delimiter == SPACE
    kinds[1] = kinds[0] * (delimiter == SPACE)
    kinds[1, [delimiter, NEWLINE]] = 1
    kinds[2, list(comment_marks)] = 1
    is_blank: cython.uchar[::1] = kinds[0]
    ends_field: cython.uchar[::1] = kinds[1]
    starts_comment: cython.uchar[::1] = kinds[2]
    end: cython.Py_ssize_t
    rows: cython.Py_ssize_t = 0
    fields: cython.Py_ssize_t = 0
    with cython.nogil:
        while 0 <= at < text.shape[0] and fields < size:
            row_line[rows], filled = line, fields
            while True:
                while is_blank[text[at]]:
                    at += 1
                column = fields - row_start[rows]
                if starts_comment[text[at]] and (
                    column == 0 or (column > 1 and delimiter == SPACE and text[at + 1] == SPACE)
                ):
                    while text[at] != NEWLINE:
                        at += 1
                if text[at] == NEWLINE:
                    break
                begin = at
                if text[at] == QUOTE:
                    end = at = _closing_quote(text, at)
                    if at >= 0:
                        at += 1
                        while delimiter != SPACE and is_blank[text[at]]:
                            at += 1
                    if at < 0 or not ends_field[text[at]]:
                        at = -1
                        break
                    doubled: cython.bint = False
                    for inner in range(begin + 1, end):
                        line += text[inner] == NEWLINE
                        doubled |= text[inner] == QUOTE
                    begin, end = begin + (not doubled), end + doubled
                    while is_blank[text[begin]]:
                        begin += 1
                else:
                    while not ends_field[text[at]]:
                        at += 1
                    end = at
                while end > begin and is_blank[text[end - 1]]:
                    end -= 1
                if fields == span.shape[0]:
                    with cython.gil:
                        spans = np.concatenate([spans, spans])
                        span = spans
                span[fields, 0], span[fields, 1] = begin, end
                fields += 1
                if end > begin:
                    filled = fields
                at += text[at] != NEWLINE
            if at >= 0:
                at, line, fields = at + 1, line + 1, filled
                rows += fields > row_start[rows]
                row_start[rows] = fields
    return spans[:fields], starts[: rows + 1], lines[:rows], at, line


@cython.cfunc
@cython.nogil
def _closing_quote(text: cython.const_uchar[::1], at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    at += 1
    while at < text.shape[0]:
        if text[at] == QUOTE:
            if text[at + 1] != QUOTE:
                return at
            at += 1
        at += 1
    return -1


def parse_numbers(
    text: cython.const_uchar[::1], span: cython.const_longlong[:, ::1], point: cython.uchar
) -> Any:
    """Read each field as a correctly rounded decimal number, or as NaN if it is not one.

    Only `inf` and `infinity` are infinite, and only zero is zero: a number beyond a float's range
    becomes the range's end, where callers refuse it.
    """
    result = np.empty(span.shape[0])
    number: cython.double[::1] = result
    powers: cython.double[::1] = np.array([float(10**power) for power in range(23)])
    at: cython.Py_ssize_t
    with cython.nogil:
        for field in range(span.shape[0]):
            at, end = span[field, 0], span[field, 1]
            whole: cython.longlong = 0
            while at < end and at < span[field, 0] + 15 and _is_digit(text[at]):
                whole = 10 * whole + text[at] - 48
                at += 1
            if at == end > span[field, 0]:
                number[field] = whole
            else:
                number[field] = _parse_decimal(text, span[field, 0], end, point, powers)
    return result


@cython.cfunc
@cython.inline
@cython.nogil
def _is_digit(byte: cython.uchar) -> cython.bint:
    return 48 <= byte <= 57


@cython.cfunc
@cython.inline
@cython.nogil
def _is_infinity(
    text: cython.const_uchar[::1], at: cython.Py_ssize_t, end: cython.Py_ssize_t
) -> cython.bint:
    word: cython.p_const_char = b"infinity"
    if end - at != 3 and end - at != 8:
        return False
    for letter in range(end - at):
        if text[at + letter] | 32 != word[letter]:
            return False
    return True


@cython.cfunc
@cython.nogil
def _parse_decimal(
    text: cython.const_uchar[::1],
    at: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    point: cython.uchar,
    powers: cython.double[::1],
) -> cython.double:
    exponent: cython.longlong = 0
    written: cython.longlong = 0
    digits: cython.ulonglong = 0
    is_long: cython.bint = False
    sign: cython.double = -1 if text[at] == ord("-") else 1
    at += text[at] == ord("-") or text[at] == ord("+")
    if _is_infinity(text, at, end):
        return sign * INFINITY
    begin: cython.Py_ssize_t = at
    point_at: cython.Py_ssize_t = -1
    while at < end:
        if _is_digit(text[at]):
            is_long |= digits >= NINETEEN_DIGITS
            digits = 10 * digits + (text[at] - 48)
        elif text[at] == point and point_at < 0:
            point_at = at
        else:
            break
        at += 1
    digits_end: cython.Py_ssize_t = at
    if point_at >= 0:
        exponent = point_at + 1 - at
    if at + 1 < end and text[at] | 32 == ord("e"):
        negative: cython.bint = text[at + 1] == ord("-")
        at += 1 + (at + 2 < end and (negative or text[at + 1] == ord("+")))
        while at < end and _is_digit(text[at]):
            written = min(10 * written + text[at] - 48, 1000000)
            at += 1
        exponent += -written if negative else written
    if at != end or digits_end - begin == (point_at >= 0):
        return NAN
    if not is_long and (digits == 0 or -22 <= exponent <= 22):
        value = _scaled(digits, powers[min(max(exponent, -exponent), 22)], exponent < 0)
        if value >= 0:
            return sign * value
    return sign * _by_library(text, begin, digits_end, exponent)


@cython.cfunc
@cython.inline
@cython.nogil
def _scaled(digits: cython.ulonglong, power: cython.double, divide: cython.bint) -> cython.double:
    """Multiply or divide by an exact power of ten. Return -1 if the rounding is in doubt."""
    high: cython.double = digits
    rough: cython.double = high / power if divide else high * power
    low: cython.double = cython.cast(cython.longlong, digits - cython.cast(cython.ulonglong, high))
    if low == 0:  # both numbers are exact, so one operation rounds correctly (Clinger, 1990)
        return rough
    # A fused multiply-add gives what the operation lost, exactly. So `rest` is good to 50 bits.
    rest: cython.double
    if divide:
        rest = (fma(-rough, power, high) + low) / power
    else:
        rest = fma(low, power, fma(high, power, -rough))
    value: cython.double = rough + rest * (1 - 1e-12)
    return value if value == rough + rest * (1 + 1e-12) else -1


@cython.cfunc
@cython.nogil
def _by_library(
    text: cython.const_uchar[::1],
    begin: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    exponent: cython.longlong,
) -> cython.double:
    """Without its point, the C library reads a number the same in every locale."""
    digits = cython.declare(cython.char[824])
    count: cython.int = 0
    for at in range(begin, end):
        if not _is_digit(text[at]):
            continue
        if count < 800:
            digits[count] = text[at]
            count += count > 0 or text[at] != ord("0")
        else:  # no tie has so many digits, so it only matters whether the rest are all 0
            exponent += 1
            if text[at] != ord("0"):
                digits[count - 1] = ord("1")
    snprintf(cython.address(digits[count]), 24, b"e%lld", exponent)
    return min(max(strtod(digits, cython.NULL), DBL_MIN), DBL_MAX)
