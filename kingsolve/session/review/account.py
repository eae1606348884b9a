"""Each player's account of a game: the lead at the start, the losses, the luck, and what is left over."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from kingsolve.formats.games import GameRecord
from kingsolve.game.state import State, after
from kingsolve.search.toolkit import Evaluator
from kingsolve.session.review.judge import Judgement
from kingsolve.session.review.results import Moment, PlayerReview, ReviewedDecision


class Gain(NamedTuple):
    entry: int
    seat: int
    source: str  # a field of PlayerReview
    points: float


def _leads(values: Sequence[float]) -> list[float]:
    return [own - max(*values[:seat], *values[seat + 1 :], -float("inf")) for seat, own in enumerate(values)]


def _draws(record: GameRecord, evaluator: Evaluator) -> Iterator[Gain]:
    """What each draw gave by the evaluation, less the mean of all that it could have given."""

    def leads(state: State | None) -> list[float]:
        assert state is not None
        return _leads(evaluator.values(state))

    for index, entry in enumerate(record.entries):
        if entry.step and entry.step.do in ("draw", "wager"):
            state, source = record.before(index), "tile_luck" if entry.step.do == "draw" else "wager_luck"
            outcomes = [(leads(after(state, step)), chance) for step, chance in state.chances()]
            for seat, lead in enumerate(leads(record.before(index + 1))):
                yield Gain(index, seat, source, lead - sum(each[seat] * chance for each, chance in outcomes))


def _given(decision: ReviewedDecision, seat: int) -> float:
    """A rival's loss adds to the seat's lead as far as that rival is likely to be the best one."""
    chances = [chance + 1e-6 for rival, chance in enumerate(decision.win_chances) if rival != seat]
    share = (decision.win_chances[decision.player] + 1e-6) / sum(chances)
    return decision.points_lost * share * (decision.player != seat)


def _cards(judged: Sequence[Judgement]) -> Iterator[Gain]:
    """The surprise in the rivals' cards, less their mistakes. All forecasts are alike too hopeful, so each
    player's luck is taken from the mean of the table."""
    plannings = (each for each in judged if each.surprise is not None)
    for _, group in groupby(plannings, lambda each: each.decision.round):
        table = list(group)
        luck = {
            own.decision.player: (own.surprise or 0)
            - sum(_given(each.decision, own.decision.player) for each in table)
            for own in table
        }
        for seat, points in luck.items():
            yield Gain(table[-1].decision.entry, seat, "card_luck", points - fmean(luck.values()))


def accounts(record: GameRecord, judged: Sequence[Judgement], evaluator: Evaluator) -> list[PlayerReview]:
    end, decisions = record.state, [each.decision for each in judged]
    gains = [*_draws(record, evaluator), *_cards(judged)]
    found = []
    for seat, player in enumerate(end.players):
        own = [each for each in judged if each.decision.player == seat]
        events = [gain for gain in gains if gain.seat == seat]
        events += [Gain(each.entry, seat, "given", _given(each, seat)) for each in decisions]
        margin = _leads(evaluator.values(end))[seat]
        totals: dict[str, float] = dict.fromkeys(("tile_luck", "wager_luck", "card_luck", "given"), 0.0)
        for gain in events:
            totals[gain.source] += gain.points
        expected = _leads(evaluator.values(record.before(0)))[seat]
        if own:  # a search knows better than the evaluation
            first = own[0].decision
            expected = (
                own[0].lead + first.points_lost - sum(g.points for g in events if g.entry < first.entry)
            )
            if not end.is_over:
                margin = own[-1].lead + sum(g.points for g in events if g.entry >= own[-1].decision.entry)
        lost = sum(each.decision.points_lost for each in own)
        figures = totals | {"points_lost": lost, "expected": expected, "margin": margin}
        figures["luck"] = sum(totals.values()) - totals["given"]
        figures["left_over"] = margin - (expected - lost + sum(totals.values()))
        rounded = {key: round(value, 2) for key, value in figures.items()}
        found.append(PlayerReview(player=seat, name=player.name, **rounded))
    return found


def moments(record: GameRecord, decisions: Sequence[ReviewedDecision]) -> list[Moment]:
    found = []
    for (number, turn), group in groupby(decisions, lambda each: (each.round, each.turn)):
        views = list(group)
        chances = tuple(round(fmean(seat), 3) for seat in zip(*(v.win_chances for v in views), strict=True))
        found.append(Moment(round=number, turn=turn, entry=views[0].entry, win_chances=chances))
    if winners := (end := record.state).winners():
        chances = tuple((seat in winners) / len(winners) for seat in range(len(end.players)))
        found.append(Moment(round=end.round, entry=len(record), win_chances=chances))
    return found
