"""Win rates: their interval, their Elo, and a sequential test. Shared wins count as fractions."""

import math
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)
_ERROR = 0.05  # of either kind
BOUND = math.log((1 - _ERROR) / _ERROR)


def wilson(wins: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval."""
    centre = (wins + _Z**2 / 2) / (games + _Z**2)
    half = _Z * math.sqrt(max(0, wins * (games - wins)) / games + _Z**2 / 4) / (games + _Z**2)
    return (0.0 if wins <= 0 else centre - half), (1.0 if wins >= games else centre + half)


def elo(rate: float, players: int) -> float | None:
    """The lead over equal rivals that gives this win rate, or None if it is endless."""
    return 400 * math.log10((players - 1) * rate / (1 - rate)) if 0 < rate < 1 else None


@dataclass(frozen=True)
class Sprt:
    """Wald's test of whether a win rate is ``low`` or ``high``."""

    low: float
    high: float

    def llr(self, wins: float, games: int) -> float:
        """The log-likelihood ratio of ``high`` to ``low``."""
        won, lost = math.log(self.high / self.low), math.log((1 - self.high) / (1 - self.low))
        return wins * won + (games - wins) * lost

    def verdict(self, wins: float, games: int, players: int) -> str | None:
        """It waits for a deal's last rotation, so that every bot has had every seat."""
        llr = self.llr(wins, games)
        if games % players or abs(llr) < BOUND:
            return None
        return "high" if llr > 0 else "low"
