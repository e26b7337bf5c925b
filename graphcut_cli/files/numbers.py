"""How numbers are written, everywhere."""


def plain_number(value: float) -> int | float:
    """A whole number without its point, and any other without rounding noise."""
    value = float(value)
    if not (value.is_integer() and abs(value) <= 2**53):
        value = float(f"{value:.15g}")
    return int(value) if value.is_integer() and abs(value) <= 2**53 else value


def format_number(value: float) -> str:
    """Numbers down to 1e-12 are written out, as shell tools do not all read exponents."""
    text = str(plain_number(value))
    digits, _, exponent = text.partition("e-")
    if exponent and int(exponent) <= 12 and value > 0:
        return "0." + "0" * (int(exponent) - 1) + digits.replace(".", "")
    return text
