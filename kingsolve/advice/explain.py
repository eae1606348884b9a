"""A plan explained in words: its reasons, its main risk, and what the rivals are expected to do."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from statistics import fmean

from kingsolve._kernels.search.root import Line
from kingsolve.advice.choices import Worth
from kingsolve.advice.planner import PlanSearch
from kingsolve.advice.ranking import Estimate, Ranking
from kingsolve.advice.suggestion import Forecast, Risk
from kingsolve.game.map import distance
from kingsolve.game.names import FLIGHTS, ROUNDS, TURNS
from kingsolve.game.packing import unpack_player
from kingsolve.game.plan import Turn
from kingsolve.game.position import Player
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.state import State, board_of
from kingsolve.game.step import Step
from kingsolve.game.step_packing import decode
from kingsolve.game.text import plain
from kingsolve.notation.describe import rail_links
from kingsolve.search.decision import outcome_of, turns_of

_OF_A_TURN = (*FLIGHTS, "load", "unload", "steal", "build", "upgrade", "ship", "funds", "transform", "track")
_SITED = ("build", "track")
_HARMFUL = 0.5  # units that a lost depot site must cost, to count as a risk
_TOKENS = {
    "isaac": "ISAAC's tokens on second actions",
    "aurelia": "Aurelia's tokens on transforming goods",
    "corey": "Corey's tokens on passing goods off",
    "eva": "Eva's tokens on new links",
}

_Played = Sequence[tuple[int | None, int, Step]]  # seat, turn and step


def reasons_for(
    search: PlanSearch, ranking: Ranking, outcome: Outcome, estimate: Estimate, other: Estimate | None
) -> tuple[str, ...]:
    """What the plan earns, prepares and spends, and how it compares with the other."""
    problem = search.problem
    end = unpack_player(problem.board, outcome.end.player(problem.seat), "")
    sentences = (
        _earns(problem, outcome),
        _prepares(problem, outcome, end),
        _spends(problem, outcome, end),
        _compares(search, ranking, estimate, other),
    )
    return tuple(plain(sentence) for sentence in sentences if sentence)


def _listed(parts: Iterable[str]) -> str:
    *first, last = list(parts)
    return f"{', '.join(first)} and {last}" if first else last


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _with_cash(problem: RoundProblem, outcome: Outcome) -> Iterator[tuple[Step, int]]:
    """Each step with the dollars that it brings."""
    cash = problem.player.cash
    for turn, amounts in zip(outcome.plan.turns, outcome.cash_by_step, strict=True):
        for step, after in zip(turn.steps, amounts, strict=True):
            yield step, after - cash
            cash = after


def _earns(problem: RoundProblem, outcome: Outcome) -> str:
    steps = list(_with_cash(problem, outcome))
    sales = [(step, cash) for step, cash in steps if step.do == "ship" and step.to in problem.position.cities]
    parts = []
    if sales:
        goods = _listed(f"{step.count} {step.good} to {step.to}" for step, _ in sales)
        parts.append(f"sells {goods} for ${sum(cash for _, cash in sales)}")
    if built := sum(step.do in _SITED for step, _ in steps):
        parts.append(f"builds {_counted(built, 'depot')}")
    if funds := sum(cash for step, cash in steps if step.do == "funds"):
        parts.append(f"takes ${funds} in funds")
    gain = outcome.score - problem.view.scores()[problem.seat]
    end = "the final delivery" if problem.position.round == ROUNDS else "upkeep"
    return f"It {'; '.join(parts) or 'sells nothing'}: {gain:+} points after {end}."


def _prepares(problem: RoundProblem, outcome: Outcome, end: Player) -> str | None:
    if problem.position.round == ROUNDS:
        return None
    steps = [step for turn in outcome.plan.turns for step in turn.steps]
    sold = Counter[str | None]()
    for step in steps:
        sold[step.to] += (step.count or 0) * (step.do == "ship")
    used = {at for step in steps if step.do == "ship" for at in (step.source, *(step.via or ()))}
    markets = (_market(problem, step, sold) for step in steps if step.do in _SITED and step.at not in used)
    parts = [words for _, words in sorted(filter(None, markets), reverse=True)[:1]]
    places = {"aboard": end.hold} | {f"on {at}": goods for at, goods in end.depots.items()}
    kept = [
        (count, f"{count} {good} {at}")
        for at, goods in places.items()
        for good, count in goods.items()
        if count
    ]
    if kept:
        parts.append(f"it keeps {_listed(words for _, words in sorted(kept, reverse=True)[:2])}")
    return f"For later rounds, {'; '.join(parts)}." if parts else None


def _market(problem: RoundProblem, build: Step, sold: Counter[str | None]) -> tuple[int, str] | None:
    """The dollars of demand at the better end of a new depot's link, and that in words."""
    position, at = problem.position, build.at or ""
    names = build.cities or next(link.cities for link in rail_links(problem.view) if at in link.hexes)
    options = []
    for city in (city for city in position.map.cities if city.name in names):
        demand = position.cities[city.name]
        good, room = demand.tile or city.wants, demand.room - sold[city.name]
        if room > 0:
            words = f"the depot on {at} reaches {city.name}, which wants {room} {good}"
            if makers := [factory.at for factory in position.map.factories if factory.good == good]:
                nearest = min(makers, key=lambda maker: distance(at, maker))
                words += f" (made on {nearest}, at distance {distance(at, nearest)})"
            options.append((room * position.market.prices[good], words))
    return max(options, default=None)


def _spends(problem: RoundProblem, outcome: Outcome, end: Player) -> str | None:
    start, steps, parts = problem.player, list(_with_cash(problem, outcome)), []
    if spent := start.tokens - end.tokens:
        parts.append(f"{spent} of {_TOKENS[start.character or '']}, leaving {end.tokens}")
    for what, level in (("airship", end.airship), ("train", end.train)):
        if prices := [-cash for step, cash in steps if step.what == what]:
            parts.append(f"${sum(prices)} on {what} level {level}")
    if wager := sum(step.wager or 0 for step, _ in steps):
        parts.append(f"a wager of {_counted(wager, 'token')}")
    if dumped := sum(count for step, _ in steps for _, count in step.jettison or ()):
        parts.append(f"{_counted(dumped, 'good')} jettisoned for room")
    return f"It spends {_listed(parts)}." if parts else None


def _compares(search: PlanSearch, ranking: Ranking, estimate: Estimate, other: Estimate | None) -> str:
    is_best = estimate is ranking.estimates[0]
    if other is None:
        return (
            "No legal turn wins more often."
            if ranking.exact
            else "No other plan was kept to compare it with."
        )
    lead, error = ranking.difference(estimate, other)
    name = "the runner-up" if is_best else "the best plan"
    margin = f"{lead:+.1f}" + (f" +/- {error:.1f}" if error >= 0.05 else "")
    text = f"Against {name} it wins {estimate.win:.0%} to {other.win:.0%}, with {margin} points of lead"
    if not estimate.simulations:
        return f"{text}."
    return f"{text}{_causes(search, estimate, other, lead)}."


def why_better(search: PlanSearch, better: Worth, played: Worth) -> str:
    """Compares two choices by their best continuations."""
    lead, (one, other) = better.lead - played.lead, (better.estimate, played.estimate)
    if search.decision.single:
        chances = f"{one.win:.0%} to {other.win:.0%}"
        return f"The final score should then be {one.score:.0f}, not {other.score:.0f}; it wins {chances}."
    problem = search.problem
    then, instead = (
        _earns(problem, outcome_of(problem, each.line)).removeprefix("It") for each in (one, other)
    )
    causes = _causes(search, one, other, lead) if one.simulations else ""
    return plain(f"It gains {lead:.0f} points{causes}. Its plan{then} The played one, at best,{instead}")


def _causes(search: PlanSearch, estimate: Estimate, other: Estimate, lead: float) -> str:
    """Where one plan's lead over another comes from, after a colon."""
    now = outcome_of(search.problem, estimate.line).score - outcome_of(search.problem, other.line).score
    later = estimate.line.value - other.line.value - now
    if search.problem.position.round == ROUNDS:
        later = 0
    parts = {"in this round": now, "in later rounds": later, "from what rivals can do": lead - now - later}
    causes = [f"{round(points):+} {words}" for words, points in parts.items() if round(points)]
    return f": {_listed(causes)}" if causes else ""


def forecasts_of(search: PlanSearch) -> tuple[Forecast, ...]:
    """Each rival's likeliest factories and sales, for those that have a turn left."""
    state, kernel, found = search.request.state, search.decision.kernel, []
    for seat, mixture in enumerate(search.mixtures):
        ideas: dict[object, list[tuple[float, Line]]] = defaultdict(list)
        for chance, line in mixture:
            ideas[kernel.idea(line)[:2]].append((chance, line))
        lines = max(ideas.values(), key=lambda lines: sum(chance for chance, _ in lines), default=[])
        if lines and any((line := max(lines, key=lambda entry: entry[0])[1]).moves):
            turns = turns_of(board_of(state), line)
            words = plain(f"{state.players[seat].name} {_doings(state, seat, turns)}")
            chance = min(1.0, sum(chance for chance, _ in lines))
            found.append(Forecast(seat, tuple(turn.card for turn in turns), words, chance))
    return tuple(found)


def _doings(state: State, seat: int, turns: Sequence[Turn]) -> str:
    at, parts = state.players[seat].ship, []
    for number, turn in enumerate(turns, 1):
        for step in turn.steps:
            at = step.to if step.do in FLIGHTS else at
            if step.do == "load" and at in state.factories:
                parts.append(f"loads {step.good} on {at} in turn {number}")
            elif step.do == "ship" and step.to in state.cities:
                parts.append(f"sells {step.good} to {step.to} in turn {number}")
    return _listed(parts or ["neither loads nor sells"])


def main_risk(search: PlanSearch, estimate: Estimate) -> Risk | None:
    """The step of the plan whose spoiling costs the most, over all its rollouts."""
    if estimate.rollouts is None:
        return None
    state, seat, board = search.request.state, search.request.seat, search.problem.board
    turns = turns_of(board, estimate.line)
    by_step = defaultdict(list)
    for number, turn, index, changed, lead in estimate.rollouts.spoilings(estimate.simulations):
        by_step[turn, index].append((lead, number, changed))
    spoiled = [lead for games in by_step.values() for lead, _, _ in games]
    intact = estimate.simulations - len(spoiled)
    par = (
        (estimate.rollouts.lead(estimate.simulations) * estimate.simulations - sum(spoiled)) / intact
        if intact
        else max(spoiled)
    )
    costs = {}
    for (turn, index), games in by_step.items():
        loss = (par - fmean(lead for lead, _, _ in games)) / search.decision.evaluator.unit
        if index < len(steps := turns[turn].steps) and (steps[index].do not in _SITED or loss >= _HARMFUL):
            costs[turn, index] = len(games) * max(loss, _HARMFUL)
    if not costs:
        return None
    turn, index = max(costs, key=costs.__getitem__)
    games = sorted(by_step[turn, index])
    _, number, changed = games[len(games) // 2]
    played = [(by, when, decode(board, step)) for by, when, step in search.trace(estimate.rollouts, number)]
    planned = [step for earlier in turns[:turn] for step in earlier.steps] + [*turns[turn].steps[: index + 1]]
    before = list(takewhile(lambda entry: not _steps_of(seat, changed, [entry]), played))
    fallback = tuple(Turn(turns[when].card, _steps_of(seat, when, played)) for when in range(changed, TURNS))
    return Risk(
        plain(blame(state, seat, planned, before)), len(games) / estimate.simulations, changed + 1, fallback
    )


def blame(state: State, seat: int, planned: Sequence[Step], before: _Played) -> str:
    """Why the last planned step was no longer legal after the steps ``before``."""
    *earlier, spoiled = planned
    landings = [state.players[seat].ship, *(step.to for step in earlier if step.do in FLIGHTS)]
    words = _forestalled(state, seat, spoiled, landings[-1], before)
    if not words and spoiled.do in (*_SITED, "upgrade"):
        words = _robbed(state, seat, before)
    return words or f"Rivals can make it impossible to {spoiled}"


def _steps_of(seat: int, turn: int, played: _Played) -> tuple[Step, ...]:
    return tuple(step for by, when, step in played if (by, when) == (seat, turn) and step.do in _OF_A_TURN)


def _forestalled(state: State, seat: int, spoiled: Step, at: str | None, before: _Played) -> str | None:
    """The last rival's step that took what a step on this hex needs."""
    ships = [player.ship for player in state.players]
    goods = dict(spoiled.jettison or ()) if spoiled.do == "load" else (spoiled.good,)
    cause = None
    for rival, _, step in before:
        if rival is None or rival == seat:
            continue
        name = state.players[rival].name
        if step.do in FLIGHTS:
            ships[rival] = step.to
        elif step.do == spoiled.do == "load" and ships[rival] == at:
            cause = f"{name} can reach {at} first"
        elif step.do == spoiled.do == "ship" and step.to == spoiled.to:
            cause = f"{name} can deliver to {step.to} first"
        elif step.do in _SITED and spoiled.do in _SITED and step.at == spoiled.at:
            cause = f"{name} can build on {step.at} first"
        elif step.do == "steal" and step.rival == seat and step.good in goods:
            cause = f"{name} can steal the {step.good}"
    if spoiled.do == "steal" and spoiled.rival is not None:
        return f"{state.players[spoiled.rival].name} may have no {spoiled.good} to steal on {at}"
    return cause


def _robbed(state: State, seat: int, before: _Played) -> str | None:
    at, cause = state.players[seat].ship, None
    for mover, _, step in before:
        if mover is None or step.do not in FLIGHTS:
            continue
        if mover == seat:
            at = step.to
        elif state.players[mover].character == "ezekiel" and step.to == at:
            cause = f"{state.players[mover].name} can land on {at} and take the money that the plan needs"
    return cause
