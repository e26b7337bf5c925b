"""Splitting UTF-8 text into fields, and reading fields as numbers."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.float import DBL_MAX, DBL_MIN
from cython.cimports.libc.math import INFINITY, NAN
from cython.cimports.libc.stdio import snprintf
from cython.cimports.libc.stdlib import strtod

NEWLINE = cython.declare(cython.uchar, 10)
QUOTE = cython.declare(cython.uchar, 34)
SPACE = cython.declare(cython.uchar, 32)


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
    digits = cython.declare(cython.char[64])
    count: cython.int = 0
    exponent: cython.longlong = 0
    written: cython.longlong = 0
    value: cython.double = 0
    sign: cython.double = -1 if text[at] == ord("-") else 1
    at += text[at] == ord("-") or text[at] == ord("+")
    if _is_infinity(text, at, end):
        return sign * INFINITY
    has_digit: cython.bint = False
    has_point: cython.bint = False
    while at < end and (_is_digit(text[at]) or (text[at] == point and not has_point)):
        if text[at] == point:
            has_point = True
        elif count < 40:
            has_digit, digits[count] = True, text[at]
            value = 10 * value + (text[at] - 48)
            count += value > 0
            exponent -= has_point
        else:
            exponent += not has_point
        at += 1
    if at + 1 < end and text[at] | 32 == ord("e"):
        negative: cython.bint = text[at + 1] == ord("-")
        at += 1 + (at + 2 < end and (negative or text[at + 1] == ord("+")))
        while at < end and _is_digit(text[at]):
            written = min(10 * written + text[at] - 48, 1000000)
            at += 1
        exponent += -written if negative else written
    if at != end or not has_digit:
        return NAN
    if count == 0 or (count <= 15 and -22 <= exponent <= 22):
        # Both numbers are exact, so one operation rounds correctly (Clinger, 1990).
        power = powers[min(max(exponent, -exponent), 22)]
        return sign * (value / power if exponent < 0 else value * power)
    # Without a point, the C library reads it the same in every locale.
    snprintf(cython.address(digits[count]), 24, b"e%lld", exponent)
    return sign * min(max(strtod(digits, cython.NULL), DBL_MIN), DBL_MAX)
