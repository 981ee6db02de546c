"""Numbers and indices as people read them."""

import math

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def fixed(value: float, decimals: int) -> str:
    """With a true minus sign, and in scientific form where the decimals would hide the value."""
    if math.isnan(value):
        return "–"
    if value != 0 and not 0.5 * 10.0**-decimals <= abs(value) < 1e6:
        return f"{value:.{min(decimals, 4) // 2}e}".replace("-", "−")
    return f"{value + 0.0:.{decimals}f}".replace("-", "−")


def significant(value: float, digits: int = 4) -> str:
    return "–" if math.isnan(value) else f"{value + 0.0:.{digits}g}".replace("-", "−")


def percent(share: float) -> str:
    """Never rounded up to 100% while an example is still wrong."""
    if math.isnan(share):
        return "–"
    return "100%" if share == 1 else f"{min(100 * share, 99.9):.1f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
