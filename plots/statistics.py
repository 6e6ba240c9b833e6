"""Summaries of ratios and of growth."""

from collections.abc import Iterable

import numpy as np


def geometric_mean(values: Iterable[float]) -> float:
    logs = np.log(np.fromiter(values, float))
    return float(np.exp(logs.mean())) if len(logs) else np.nan


def power_law(x: Iterable[float], y: Iterable[float]) -> tuple[float, float]:
    """The e and log c of y = c·xᵉ, by least squares on the logarithms; NaN if x has one value."""
    log_x, log_y = np.log(np.fromiter(x, float)), np.log(np.fromiter(y, float))
    if len(set(log_x)) < 2:
        return np.nan, np.nan
    exponent, offset = np.polyfit(log_x, log_y, 1)
    return float(exponent), float(offset)


def worst_tenfold(x: Iterable[float], y: Iterable[float]) -> float:
    """The steepest growth of y from one x to the next, as the factor for ten times the x."""
    points = np.log10(sorted(zip(x, y, strict=True))).reshape(-1, 2)
    run, rise = np.diff(points, axis=0).T
    return float(10 ** (rise[run > 0] / run[run > 0]).max()) if (run > 0).any() else np.nan
