"""Bringing samples of any depth to one 8-bit scale."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from graphcut_cli.core.arrays import Array, Bytes, Floats, Mask
from graphcut_cli.imaging.filters import scattered

Window = tuple[float, float]  # the values that become black and white


@dataclass(frozen=True)
class Settings:
    samples: int = 50_000  # pixels that the window is estimated from
    narrow_span: int = 64  # deep data that would span fewer 8-bit levels is stretched
    tail: float = 0.005  # of the values at each end, which may be outliers
    padding_gap: float = 0.5  # a tail this far from the rest, in the rest's spans, is padding
    next_padding_gap: float = 8  # and so is the next, if it would flatten the rest
    reach: float = 0.5  # how far past the bulk of the values the window goes, in its spans,
    noise_reach: float = 24  # or in deviations of the noise, so that what lies beyond stands out
    solid_side: int = 4  # of a block of pixels that is too large to be a camera's fault
    damped_span: float = 48  # the least window of one channel among several, in those deviations


SETTINGS = Settings()


def to_bytes(
    samples: Array,
    valid: Mask | None = None,
    window: Window | None = None,
    *,
    damp_noise: bool = False,
) -> Bytes:
    """Put all channels on one scale. An 8-bit picture comes back exactly from any greater depth.

    `damp_noise` keeps a channel that holds only noise from drowning the others.
    """
    if window is not None:
        return _stretched(samples, window)
    if samples.dtype in (np.uint8, bool):
        return samples if samples.dtype == np.uint8 else samples * np.uint8(255)
    measured = samples.reshape(-1, samples.shape[-1]) if valid is None else samples[valid]
    least, most = float(measured.min()), float(measured.max())
    values, noise = _values_and_noise(measured)
    low, high = _robust_window(values, noise, least, most)
    if low > least or high < most:
        solid_low, solid_high = _solid_range(samples, valid)
        low, high = min(low, solid_low), max(high, solid_high)
    least_span = SETTINGS.damped_span * noise * damp_noise
    if least >= 0 and most < 2**16:
        is_fraction = samples.dtype.kind == "f" and most <= 1
        white = 1 if is_fraction else 2 ** _bit_depth(values, most) - 1
        is_wide = high - low >= SETTINGS.narrow_span * (white + (not is_fraction)) / 256
        if (is_wide and white >= least_span) or _is_widened(values, white, samples.dtype):
            return _stretched(samples, (0, 1)) if is_fraction else _top_bits(samples, white)
    return _stretched(samples, (low, max(high, low + least_span)))


def _values_and_noise(pixels: Array) -> tuple[Floats, float]:
    """A sample of the values, and the deviation of their noise, from steps between neighbours."""
    is_small = len(pixels) <= SETTINGS.samples
    chosen = np.arange(len(pixels)) if is_small else scattered(SETTINGS.samples, len(pixels))
    here, beside = (pixels.take(chosen + step, axis=0, mode="clip") for step in (0, 1))
    values = here.astype(float).clip(-1e300, 1e300).ravel()  # so that differences are finite
    steps = np.abs(values - beside.astype(float).clip(-1e300, 1e300).ravel())
    return values, float(np.median(steps))


def _robust_window(values: Floats, noise: float, least: float, most: float) -> Window:
    """From the least value to the greatest, unless hot pixels or padding lie far from the rest."""
    values = np.sort(values)
    values = _without_low_padding(values)
    values = -_without_low_padding(-values[::-1])[::-1]
    low, high = _bulk(values)
    reach = max(SETTINGS.reach * (high - low), SETTINGS.noise_reach * noise)
    return (max(least, low - reach), min(most, high + reach)) if reach else (least, most)


def _solid_range(samples: Array, valid: Mask | None) -> Window:
    """The values that whole blocks reach: sparse cells do, and hot pixels do not.

    A block of one or two values says nothing, as it may be padding, or where two paddings meet.
    """
    places = _block_places(samples)
    lows, highs = reduce(np.minimum, places), reduce(np.maximum, places)
    is_measured = reduce(np.logical_or, ((lows < place) & (place < highs) for place in places))
    if valid is not None:
        is_measured &= reduce(np.logical_and, _block_places(valid[..., None]))
    if not is_measured.any():
        return np.inf, -np.inf
    return float(highs[is_measured].min()), float(lows[is_measured].max())


def _block_places(samples: Array) -> list[Array]:
    """For each place in a block, a view of the sample there in every block."""
    side = SETTINGS.solid_side
    rows, columns = (size // side for size in samples.shape[-3:-1])
    whole = samples[..., : rows * side, : columns * side, :]
    return [whole[..., row::side, column::side, :] for row, column in np.ndindex(side, side)]


def _bulk(ordered: Floats) -> Window:
    tail = min(int(SETTINGS.tail * len(ordered)) + 1, (len(ordered) - 1) // 4)
    return float(ordered[tail]), float(ordered[-1 - tail])


def _without_low_padding(ordered: Floats) -> Floats:
    """A mosaic may have the padding of each of its sources."""
    gap = SETTINGS.padding_gap
    while len(rest := _without_lowest_padding(ordered, gap)) < len(ordered):
        ordered, gap = rest, SETTINGS.next_padding_gap
    return ordered


def _without_lowest_padding(ordered: Floats, gap: float) -> Floats:
    """Padding is one value, too common to be an outlier, that stands apart from all the rest."""
    lowest = _bulk(ordered)[0]
    rest = ordered[np.searchsorted(ordered, lowest, "right") :]
    if not len(rest):
        return ordered
    low, high = _bulk(rest)
    return rest if low - lowest > gap * (high - low) > 0 else ordered


def _bit_depth(values: Floats, most: float) -> int:
    """Multiples of 257 are 8-bit values widened to 16 bits, however dark the picture."""
    if most % 257 == 0 and not (values % 257).any():
        return 16
    return max((int(most).bit_length() + 1) // 2 * 2, 8)


def _is_widened(values: Floats, white: int, dtype: np.dtype[np.generic]) -> bool:
    """Whether an 8-bit picture was scaled or shifted to these values."""
    if white == 255:
        # Small numbers in 16 bits are a camera's counts, and 0 and 1 are two tones.
        return dtype.itemsize > 2 and values.max() > 1 and not (values % 1).any()
    step, rounding = white / 255, 1e-6 if white == 1 else 0.5
    is_scaled = np.abs(values - np.rint(values / step) * step).max() <= rounding
    is_shifted = white > 1 and not (values % ((white + 1) // 256)).any()
    # All of a dim image may lie within rounding of level 0.
    return bool((is_scaled or is_shifted) and values.max() >= step)


def _top_bits(samples: Array, white: int) -> Bytes:
    with np.errstate(invalid="ignore", over="ignore"):  # on pixels that are not valid
        return (samples * np.float32(256 / (white + 1))).astype(np.uint8)


def _stretched(samples: Array, window: Window) -> Bytes:
    # Halved, so that the difference of extreme values cannot overflow.
    low, high = window[0] / 2, window[1] / 2
    is_single = samples.itemsize <= 2 and samples.dtype.kind != "f" and -1e6 < low < high < 1e6
    levels = np.multiply(samples, 0.5, dtype=np.float32 if is_single else float)
    np.fmin(np.fmax(levels, low, out=levels), high, out=levels)  # NaN becomes black
    levels -= low
    levels /= (high - low) or 1
    levels *= 255
    return np.rint(levels, out=levels).astype(np.uint8)
