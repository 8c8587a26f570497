"""What a test may return."""

from __future__ import annotations

import enum
import math
from typing import Final, SupportsFloat, Union

from ._row import plain


class Skip(enum.Enum):
    """The type of `SKIP`, which a test returns for a candidate that cannot be tested."""

    SKIP = "skip"

    def __repr__(self) -> str:
        return "SKIP"


SKIP: Final = Skip.SKIP
# As for `git bisect run`.
_SKIP_STATUS = 125

Reading = Union[bool, SupportsFloat, Skip]


def interpret(reading: Reading, candidate: object, is_measured: bool) -> str | float:
    """Give the name of the verdict, or the measurement.

    Truth alone would not do: a test that forgets to return would pass everywhere, and one that
    returns "good" would fail.
    """
    value = plain(reading)
    if value is SKIP:
        return "skip"
    if isinstance(value, int) and not is_measured:
        if value == _SKIP_STATUS:
            return "skip"
        return "bad" if value else "good"
    told = f"the test gave {value!r} for {candidate!r}"
    is_number = isinstance(value, SupportsFloat) and not isinstance(value, bool)
    if not is_measured:
        advice = ", or pass measured=True to find where a number changes" if is_number else ""
        raise TypeError(f"{told}: give True if it is bad, False if it is good, or SKIP{advice}")
    if not is_number:
        raise TypeError(f"{told}: in a measured search, give a number or SKIP")
    if not math.isfinite(value):
        raise ValueError(f"{told}: give a finite number, or SKIP if there is none")
    return float(value)
