"""Comparisons that give probabilities, since a measurement just past a line may be just short."""

from __future__ import annotations

import numpy as np

from cbir.search.index.columns import Floats


def positive(margin: Floats, doubt: float) -> Floats:
    """One half at zero, three quarters at about `doubt`, and never quite 0 or 1."""
    odds_against = margin * np.float32(-1 / doubt)
    np.exp(odds_against.clip(-30, 30, out=odds_against), out=odds_against)
    odds_against += 1
    return np.reciprocal(odds_against, out=odds_against)


def within(values: Floats, low: float, high: float, doubt: float) -> Floats:
    """Whether fractions lie within bounds. Nothing can pass 0 or 1, so those are no bounds."""
    inside = positive(values - np.float32(low), doubt) if low > 0 else np.ones_like(values)
    return inside * positive(np.float32(high) - values, doubt) if high < 1 else inside


def share_within(shares: Floats, low: float, high: float, doubt: float) -> Floats:
    """As `within`, with a doubt that is relative: 1% is far from 2%, where 50% is near 51%."""
    logs = log_share(shares)
    above = positive(logs - np.float32(np.log(low)), doubt) if low > 0 else np.ones_like(logs)
    if high >= 1:
        return above
    return above * positive(np.float32(np.log(max(high, 1e-5))) - logs, doubt)


def log_share(shares: Floats) -> Floats:
    return np.log(np.maximum(shares, np.float32(1e-6)))
