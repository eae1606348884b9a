"""The tunable numbers of the game searches and the advice: ``SearchParams``."""

from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

from kingsolve._kernels.search.root import LIMITS
from kingsolve.game.arguments import check_count
from kingsolve.game.errors import BadInput
from kingsolve.game.text import show

MAX_LINES, MAX_WIDTH, MAX_BEAM = LIMITS["lines"], LIMITS["width"], LIMITS["beam"]


def _param(default: float, least: float, most: float) -> Any:
    return field(default=default, metadata={"range": (least, most)})


@dataclass(frozen=True, kw_only=True)
class SearchParams:
    """Numbers for tuning the searches. Their names and defaults may change with any release.

    An arena bot takes each as an option, as in ``mcts:explore=0.5``. A *unit* is the points that one good
    earns at the mean price. A *share* is a fraction of the time or work. *Exposure*, from 0 to 1, is how
    far the players get in each other's way in the rollouts.

    Attributes:
        win_weight: The weight of the chance of winning in the utility. The rest rewards the lead.
        broad_spread: The scale, in units, on which the utility rewards the lead.
        wide_beam: The width from which a beam tries more depot sites and second actions.
        extra_action: Units added to a landing whose special card gives a second action, in a wide beam.
        forestalling: The fraction of their price that a rival loses on goods that it reaches too late.
        first_actions: First actions that are tried with every second action.
        repair_beam: The width of the beam that repairs or completes a line.
        card_temperature: The softmax temperature, in units, of the policy for face-down cards.
        card_diamond: Units that the policy subtracts for each diamond on a card.
        card_special: Units that the policy adds for the special card.
        card_same_speed: The factor on a card's probability for each likelier card of the same speed.
        card_forfeit: The weight of a card that would forfeit the turn.
        explore: The exploration constant of MCTS, in units.
        root_explore: The exploration constant at the root.
        prior_visits: The number of visits that a move's static value counts for.
        widen_after: Visits after which a node gets more than its first move.
        tree_width: Moves at a widened node.
        mcts_lines: Lines at the root of MCTS.
        mcts_beam_share: The share of MCTS's budget for the beam that finds those lines.
        expectimax_beam_share: The same share for expectimax.
        proposed_lines: Lines that each of the advice's beams proposes.
        airship_bonus: Units added for each upgrade of the airship, in the beam that looks for upgrades.
        kept_lines: Candidates that stay from one comparison to the next.
        forecast_lines: Lines of each beam that a rival may play.
        forecast_temperature: The softmax temperature, in units, over those lines.
        response_weight: The probability that a rival plans around the others' best lines.
        older_weight: The probability that a rival's line is from the cycle before.
        replan_beam: The width of the beam with which a player plans again in a rollout.
        lookahead_beam: The width of the beam with which, in round 4, each player plans the last round.
        lookahead_weight: The part of what that adds to the lead which is believed. 0 turns it off.
        lookahead_error: The deviation, in units, of one such lookahead.
        rollouts_per_lookahead: Rollouts of a candidate for each of its lookaheads.
        rollouts_per_width: The finalists' rollouts in a cycle, for each unit of the beams' width.
        first_rollouts: Rollouts that a candidate gets before it can be dropped.
        prior_rollouts: The number of rollouts that a line's value against idle rivals counts for.
        step_prior_rollouts: The same for a single step, such as the opening depot.
        round_search_width: The beams' width from which the round search proposes lines, in the last round.
        round_search_nodes: Its nodes in a cycle, for each unit of width.
        node_work: The work that one of those nodes counts as.
        cpsat_share: The largest share of the work that CP-SAT gets.
        cpsat_work: The work limit of one CP-SAT solve, which also counts as that much.
        polish_beam: The width of the beam that redoes the last two turns of a solver's plan.
        optimism: Units by which the rollouts' lead is too high at planning, for two players at full exposure.
        own_optimism: The part of that which is in the player's own score.
        surprise: The deviation, in units, of a real lead from the rollouts', at planning and full exposure.
        win_error: The forecasts' part of the error of a chance, in log odds, at full exposure.
        lead_error: Their part of the error of a difference in lead, in units.
    """

    win_weight: float = _param(0.75, 0, 1)
    broad_spread: float = _param(6.0, 0.01, 1000)
    wide_beam: int = _param(16, 1, MAX_BEAM)
    extra_action: float = _param(1.2, 0, 100)
    forestalling: float = _param(0.4, 0, 10)
    first_actions: int = _param(3, 1, 128)
    repair_beam: int = _param(4, 1, 64)
    card_temperature: float = _param(0.75, 0.01, 100)
    card_diamond: float = _param(0.4, 0, 100)
    card_special: float = _param(1.0, 0, 100)
    card_same_speed: float = _param(0.25, 0.001, 1)
    card_forfeit: float = _param(0.01, 1e-6, 1)
    explore: float = _param(0.35, 0, 100)
    root_explore: float = _param(1.0, 0, 100)
    prior_visits: float = _param(1.5, 0.01, 1000)
    widen_after: int = _param(6, 1, 10**6)
    tree_width: int = _param(6, 1, MAX_WIDTH)
    mcts_lines: int = _param(12, 1, MAX_LINES)
    mcts_beam_share: float = _param(0.5, 0, 1)
    expectimax_beam_share: float = _param(0.4, 0, 1)
    proposed_lines: int = _param(4, 1, MAX_LINES)
    airship_bonus: float = _param(2.5, 0, 100)
    kept_lines: int = _param(8, 1, 100)
    forecast_lines: int = _param(6, 1, 8)
    forecast_temperature: float = _param(0.6, 0.01, 100)
    response_weight: float = _param(0.5, 0, 1)
    older_weight: float = _param(0.3, 0, 1)
    replan_beam: int = _param(2, 1, 64)
    lookahead_beam: int = _param(8, 1, 256)
    lookahead_weight: float = _param(0.85, 0, 1)
    lookahead_error: float = _param(0.9, 0, 100)
    rollouts_per_lookahead: int = _param(16, 1, 1000)
    rollouts_per_width: int = _param(2, 1, 16)
    first_rollouts: int = _param(8, 1, 100)
    prior_rollouts: float = _param(3.0, 0, 1000)
    step_prior_rollouts: float = _param(16.0, 0, 1000)
    round_search_width: int = _param(32, 1, 10**6)
    round_search_nodes: int = _param(50, 1, 10**4)
    node_work: int = _param(25, 1, 1000)
    cpsat_share: float = _param(0.15, 0, 0.9)
    cpsat_work: int = _param(150_000, 1000, 10**7)
    polish_beam: int = _param(24, 1, 256)
    optimism: float = _param(1.3, -100, 100)
    own_optimism: float = _param(0.5, 0, 1)
    surprise: float = _param(1.2, 0, 100)
    win_error: float = _param(0.2, 0, 10)
    lead_error: float = _param(0.2, 0, 10)

    def __post_init__(self) -> None:
        for param in fields(self):
            value, (least, most) = getattr(self, param.name), param.metadata["range"]
            if param.type is int:
                value = check_count(param.name, value, most, least)
            elif isinstance(value, bool) or not isinstance(value, Real) or not least <= float(value) <= most:
                raise BadInput(f"{param.name}: {show(value)} is not a number from {least:g} to {most:g}")
            object.__setattr__(self, param.name, value if param.type is int else float(value))

    def __setstate__(self, kept: dict[str, Any]) -> None:
        SearchParams.__init__(self, **kept)  # checks them, since the kernels do not


DEFAULT_PARAMS = SearchParams()


def check_params(params: object) -> SearchParams:
    if params is None:
        return DEFAULT_PARAMS
    if not isinstance(params, SearchParams):
        raise BadInput(f"params: {show(params)} is not a SearchParams")
    return params
