"""A plan as a short list that a player can follow at the table."""

from kingsolve.game.edition import Card
from kingsolve.game.names import ROUNDS, SPECIAL, SPECIALS
from kingsolve.game.round_problem import Outcome, RoundProblem
from kingsolve.game.step import Step, told
from kingsolve.game.text import lined_up, plain


def sheet(problem: RoundProblem, outcome: Outcome) -> str:
    player, round = problem.player, problem.position.round
    cards = {card.id: card for card in problem.board.hand(player.team)}
    who = player.name + (f" ({player.character.title()})" if player.character else "")
    rows: list[tuple[str, int | None]] = [(f"{who}, round {round}, from {player.ship}", player.cash)]
    for index, (turn, ledger) in enumerate(zip(outcome.plan.turns, outcome.ledger, strict=True)):
        rows.append((f"{index + 1}. {_card(cards[turn.card], player.team)}", None))
        rows += [
            (f"     {_step(problem, step)}", cash) for step, cash in zip(turn.steps, ledger, strict=True)
        ]
        if not turn.steps:
            begun = index < problem.turn or (index == problem.turn and problem.stage is not None)
            rows.append(
                ("     (nothing left to play)" if begun else "     forfeited: too many diamonds", None)
            )
    end = "upkeep and the final delivery" if round == ROUNDS else "upkeep"
    rows.append((f"After {end}: score {outcome.score}", outcome.cash))
    cells = ((plain(text), "" if cash is None else f"${cash}".rjust(4)) for text, cash in rows)
    return "\n".join(lined_up(cells, right=[1]))


def _card(card: Card, team: str | None) -> str:
    speed = (SPECIALS[team].speed if team and card.id == SPECIAL else None) or card.speed
    diamonds = {0: "no diamonds", 1: "1 diamond"}.get(card.diamonds, f"{card.diamonds} diamonds")
    return f"Card {card.id}: speed {speed}, order {card.order}, {diamonds}"


def _step(problem: RoundProblem, step: Step) -> str:
    if step.path is not None and len(step.path) > 1:
        return f"{step} over {' '.join(step.path[:-1])}"
    return (
        f"stay on {step.to}" if step.do == "fly" and step.path == () else told(step, problem.position.players)
    )
