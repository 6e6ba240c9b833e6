"""Summaries of ratios and of growth."""

from collections.abc import Iterable

import numpy as np

SAME_SIZE = 1.2  # Sizes within this factor are taken for seeds of one size.
LEAST_GROWTH = 1.5  # Between sizes that are closer, noise would pass for growth.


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


def by_size(x: Iterable[float], y: Iterable[float]) -> tuple[list[float], list[float]]:
    """The median x and y of each size, in order."""
    sizes: list[list[tuple[float, float]]] = []
    for point in sorted(zip(x, y, strict=True)):
        if not sizes or point[0] > SAME_SIZE * sizes[-1][0][0]:
            sizes.append([])
        sizes[-1].append(point)
    medians = np.reshape([np.median(points, axis=0) for points in sizes], (-1, 2))
    return medians[:, 0].tolist(), medians[:, 1].tolist()


def worst_tenfold(x: Iterable[float], y: Iterable[float]) -> float:
    """The steepest growth of y from a size to the next, as the factor for ten times the size.

    The next size is at least LEAST_GROWTH times as large. NaN if there is no such pair.
    """
    log_x, log_y = np.log10(by_size(x, y))
    later = np.searchsorted(log_x, log_x + np.log10(LEAST_GROWTH))
    pairs = [(i, j) for i, j in enumerate(later) if j < len(log_x)]
    slopes = [(log_y[j] - log_y[i]) / (log_x[j] - log_x[i]) for i, j in pairs]
    return float(10 ** max(slopes, default=np.nan))
