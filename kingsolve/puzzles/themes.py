"""A puzzle's themes, and the obvious plan that its solution has to beat."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from kingsolve.best_round.cpsat import load_solver
from kingsolve.best_round.incumbent import Incumbent, idle_plan, trivial_bound
from kingsolve.best_round.native import KernelSearch
from kingsolve.best_round.shortlist import union
from kingsolve.game.names import ROUNDS, SPECIAL
from kingsolve.game.plan import Turn
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.state import state_at
from kingsolve.puzzles.summary import PlanSummary, PlayedStep, try_turns
from kingsolve.search.budget import Budget

_ACTIONS = ("build", "upgrade", "ship", "adjust", "funds", "transform", "track", "refly")
_TRANSFERS = ("load", "unload")

_MOST_NODES = 2_000_000  # when very many plans tie, CP-SAT is quicker without a shortlist

_GUESS_NODES = 20_000


@dataclass(frozen=True)
class Theme:
    """``shown_by`` finds the steps that show it. ``hint`` is a first hint; ``reason`` explains the step."""

    shown_by: Callable[[PlanSummary], Iterable[PlayedStep]]
    hint: str
    reason: str


def _through_rival_depots(summary: PlanSummary) -> list[PlayedStep]:
    if not summary.problem.position.edition.money.toll:
        return []
    players = summary.problem.position.players
    theirs = {
        at for seat, player in enumerate(players) if seat != summary.problem.seat for at in player.depots
    }
    return [move for move in summary.of_kind("ship") if theirs.intersection(move.step.via or ())]


def _tolls(summary: PlanSummary) -> list[PlayedStep]:
    return _through_rival_depots(summary) if summary.problem.game.toll_rate(summary.problem.seat) else []


def _relays(summary: PlanSummary) -> list[PlayedStep]:
    return [move for move in summary.of_kind("ship") if move not in summary.sales]


def _upgrades_first(summary: PlanSummary) -> Iterable[PlayedStep]:
    """The first upgrade of the train or the airship, if the plan is illegal without those upgrades."""
    upgrades = summary.of_kind("upgrade")
    for what in ("train", "airship"):
        turns = [
            Turn(t.card, tuple(replace(s, do="funds", what=None) if s.what == what else s for s in t.steps))
            for t in summary.outcome.plan.turns
        ]
        if (bought := [m for m in upgrades if m.step.what == what]) and not try_turns(summary.problem, turns):
            yield bought[0]


def _new_depots(summary: PlanSummary) -> Iterable[PlayedStep]:
    used = {at for m in summary.of_kind("ship") for at in (m.step.source, *(m.step.via or ()))}
    return (move for move in summary.of_kind("build") if move.step.at in used)


def _reloads(summary: PlanSummary) -> Iterable[PlayedStep]:
    return (move for move in summary.of_kind("load") if move.at not in summary.problem.position.factories)


def _splits(summary: PlanSummary) -> Iterable[PlayedStep]:
    sales = summary.sales
    for index, sale in enumerate(sales):
        if any(m.step.good == sale.step.good and m.step.to != sale.step.to for m in sales[:index]):
            yield sale


def _final_deliveries(summary: PlanSummary) -> list[PlayedStep]:
    """The last move, if the final delivery after it pays more than upkeep takes."""
    outcome = summary.outcome
    before = next((turn[-1] for turn in reversed(outcome.cash_by_step) if turn), outcome.cash)
    pays = summary.problem.position.round == ROUNDS and outcome.cash > before
    return summary.moves[-1:] if pays and summary.problem.objective.cash else []


def _special_cards(summary: PlanSummary) -> Iterable[PlayedStep]:
    cards = summary.outcome.plan.cards
    return (move for move in summary.of_kind("fly") if cards[move.turn - 1] == SPECIAL)


def _extra_actions(summary: PlanSummary) -> Iterable[PlayedStep]:
    actions = summary.of_kind(*_ACTIONS)
    return (move for i, move in enumerate(actions) if i and actions[i - 1].turn == move.turn)


def _clint_steps(summary: PlanSummary) -> Iterable[PlayedStep]:
    """Clint's transfers before a flight, and his flights that nobody else could make."""
    problem, moves = summary.problem, summary.moves
    for index, move in enumerate(moves):
        start = moves[index - 1].at if index else problem.player.ship or ""
        card = summary.outcome.plan.cards[move.turn - 1]
        opens = not index or moves[index - 1].turn != move.turn
        early = move.step.do in _TRANSFERS and opens and move.turn > problem.turn + bool(problem.stage)
        if early or (move.step.do == "fly" and move.at not in problem.board.flights("eli", card, start)):
            yield move


def _flora_picks(summary: PlanSummary) -> list[PlayedStep]:
    """Flora's picks, if the same plan does worse when the tiles are drawn."""
    problem = summary.problem
    picks = [move for move in summary.sales if move.step.new_demand]
    if not picks:
        return []
    players = list(problem.position.players)
    players[problem.seat] = replace(problem.player, character="bishop")
    state = state_at(replace(problem.position, players=tuple(players)))
    turns = [
        Turn(turn.card, tuple(replace(step, new_demand=None) for step in turn.steps))
        for turn in summary.outcome.plan.turns
    ]
    drawn = try_turns(RoundProblem(state, problem.seat, problem.objective), turns)
    return picks if drawn is None or drawn.value < summary.outcome.value else []


def _ability(summary: PlanSummary) -> Iterable[PlayedStep]:
    match summary.problem.player.character:
        case "isaac":
            return _extra_actions(summary)
        case "victor":
            return summary.of_kind("build")
        case "flora":
            return _flora_picks(summary)
        case "clint":
            return _clint_steps(summary)
        case "thaddeus":
            return _through_rival_depots(summary)
        case "ezekiel":
            return (move for move in summary.of_kind("fly", "adjust") if move.gain > 0)
    own_steps = summary.of_kind("transform", "track", "refly")
    return [*own_steps, *(move for move in summary.sales if move.step.withhold or move.step.disguise)]


# Harvey's and Reginald's abilities act in set-up, and Sebastian does not wager in a best round.
ABILITIES = {
    "aurelia": "Aurelia turns one good into two of another kind",
    "isaac": "ISAAC spends a token on a second action",
    "victor": "Victor builds for less",
    "eva": "Eva lays a link of her own, which comes with a depot",
    "flora": "Flora picks a filled city's next demand",
    "bishop": "Bishop withholds a good, which is paid for and takes up no room",
    "corey": "Corey passes one good off as another",
    "clint": "Clint bends sharply, and may transfer before he flies",
    "eli": "Eli flies a further card as his action",
    "thaddeus": "Thaddeus pays no tolls",
    "ezekiel": "Ezekiel collects from the airships that he lands on",
}

# The rarest and most informative come first. Each needs a case in cpsat.model._exclude_theme.
_THEMES = {
    "ability": Theme(_ability, "Remember who you are: {ability}.", "{ability}"),
    "depot-relay": Theme(
        _relays, "A train need not end at a city.", "the goods move to a depot from which they can go on"
    ),
    "jettison": Theme(
        lambda summary: (move for move in summary.of_kind("load") if move.step.jettison),
        "Not everything aboard is worth keeping.",
        "what is thrown out makes room, and costs no upkeep",
    ),
    "theft": Theme(
        lambda summary: summary.of_kind("steal"),
        "A rival has something that you need.",
        "the special card steals",
    ),
    "reload": Theme(
        _reloads,
        "Goods in a depot can take to the air again.",
        "the goods come out of a depot, not a factory",
    ),
    "upgrade-first": Theme(
        _upgrades_first,
        "Your airship or your train is not yet up to the job.",
        "the later turns are not possible without the higher level",
    ),
    "toll-route": Theme(_tolls, "A rival's depot can be worth its toll.", "the route is worth its toll"),
    "new-depot": Theme(
        _new_depots, "The depot that you need is not built yet.", "a later shipment needs this depot"
    ),
    "split-delivery": Theme(
        _splits, "One city is not enough for one of the goods.", "a second city takes the same good"
    ),
    "route-adjustment": Theme(
        lambda summary: summary.of_kind("adjust"),
        "An action spent on one more hex can pay for itself.",
        "an action buys one more hex, and the chance of a further transfer",
    ),
    "special-card": Theme(
        _special_cards,
        "Look at your special card.",
        "the special card does what no card left in the hand can",
    ),
    "final-delivery": Theme(
        _final_deliveries,
        "What is left in a depot may still sell in the final delivery.",
        "the final delivery sells goods that are left in depots",
    ),
}
PLAIN = "plain-haul"  # for a puzzle with none of the others
THEMES = (*_THEMES, PLAIN)
# Steps that look wrong: each costs goods, cash or an action, and pays only later.
SACRIFICES = ("depot-relay", "jettison", "reload", "upgrade-first", "toll-route", "route-adjustment")


def shown_themes(
    summary: PlanSummary, among: Collection[str] = THEMES
) -> dict[str, tuple[PlayedStep, Theme]]:
    """Each of these themes that the plan shows, with the first step that shows it."""
    ability = ABILITIES.get(summary.problem.player.character or "")
    found = {}
    for name, theme in _THEMES.items():
        if name in among and (move := next(iter(theme.shown_by(summary)), None)) is not None:
            hint, reason = (words.format(ability=ability) for words in (theme.hint, theme.reason))
            found[name] = move, replace(theme, hint=hint, reason=reason)
    return found


def proved_themes(summary: PlanSummary, budget: Budget | None = None) -> tuple[str, ...]:
    """The themes that this optimal plan shows, and that no optimal plan does without."""
    shown = list(shown_themes(summary))
    return necessary_themes(summary.problem, summary.outcome.value, shown, budget) or (PLAIN,)


def necessary_themes(
    problem: RoundProblem, optimum: int, themes: Sequence[str], budget: Budget | None = None
) -> tuple[str, ...]:
    """Those of the themes without which CP-SAT proves that the optimum cannot be reached.

    Raises ``NoPlan`` if the budget runs out.
    """
    if not themes:
        return ()
    budget, floor, shortlist = budget or Budget(), optimum - 1, None
    load_solver(budget)
    from kingsolve.best_round.cpsat.solver import can_reach

    # The kernels prune only plans with needless steps, and removing such a step adds no theme.
    with closing(KernelSearch(problem, budget, Incumbent(budget, optimum))) as kernels:
        if subproblems := kernels.subproblems(floor, _MOST_NODES):
            # A plan without the theme may need other flights than the kernels chose.
            shortlist = replace(union([subproblem.above(floor) for subproblem in subproblems]), places=None)
    return tuple(theme for theme in themes if not can_reach(problem, optimum, theme, shortlist, budget))


def guess(problem: RoundProblem, width: int, nodes: int = _GUESS_NODES) -> Outcome:
    """The best plan among the ``width`` most promising choices at each step."""
    budget = Budget()
    incumbent = Incumbent(budget, trivial_bound(problem))
    with closing(KernelSearch(problem, budget, incumbent)) as kernels:
        kernels.guess(width, nodes)
    return incumbent.best or idle_plan(problem)


def obvious_plan(problem: RoundProblem) -> PlanSummary:
    """The greedy plan: only the most promising choice at each step."""
    return PlanSummary(problem, guess(problem, 1))
