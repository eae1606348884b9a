"""What must hold for any input."""

from contextlib import contextmanager
from dataclasses import replace
from xml.etree import ElementTree

import kingsolve
from kingsolve._kernels.rules.speed import playouts
from kingsolve.draw.terminal import board_text
from kingsolve.game import limits
from kingsolve.game.state import kernel_of

LONGEST_LINE = 2000
LONGEST_MESSAGE = 50_000
REFUSED = object()


class Finding(BaseException):
    """Not an ``Exception``, so that nothing in kingsolve can take it for a fault of the input."""


def require(holds, what):
    if not holds:
        raise Finding(what)


def check_message(text):
    lines = text.split("\n")
    require(text.strip(), "a message is empty")
    require(all(line.isprintable() for line in lines), "a message has a control character")
    require(len(text) <= LONGEST_MESSAGE and max(map(len, lines)) <= LONGEST_LINE, "a message is too long")


@contextmanager
def may_refuse():
    try:
        yield
    except kingsolve.KingsolveError as error:
        check_message(str(error))


def attempt(read, *arguments, **options):
    """What a reader returns, or ``REFUSED``."""
    with may_refuse():
        return read(*arguments, **options)
    return REFUSED


def has_outgrown(position):
    """A game may pass the limits on cash and goods as it is played, and is then refused when it is read."""
    return max(position.get("factories", {}).values(), default=0) > limits.STOCK or any(
        player["cash"] > limits.CASH or _goods(player) > limits.GOODS for player in position["players"]
    )


def _goods(player):
    return sum(sum(store.values()) for store in (player.get("hold", {}), *player.get("depots", {}).values()))


def check_state(state, fdp):
    """It saves, loads, plays to the end and is drawn; now and then it is searched."""
    path = "saved.toml" if fdp.one_in(4) else "saved.json"
    if has_outgrown(state.to_dict()):
        require(attempt(kingsolve.save, state, path) is REFUSED, "a state that cannot load again is saved")
    else:
        kingsolve.save(state, path)
        require(kingsolve.load(path) == state, "a saved state loads as another")
    require(state.is_over or state.legal_moves(), "a game that is not over has no legal step")
    playouts(kernel_of(state), 2, fdp.below(64))
    check_message(repr(state))
    if fdp.one_in(2):
        ElementTree.fromstring(kingsolve.to_svg(state))
    else:
        require(board_text(state).replace("\n", "").isprintable(), "a picture has a control character")
    if fdp.one_in(8):
        _search(state, fdp)


def _search(state, fdp):
    seat = state.to_move
    if seat is None or "?" in state.players[seat].cards:
        return
    if state.phase in ("planning", "turn") and fdp.one_in(2):
        check_legal(state, kingsolve.solve_round(state, engine="search", player=seat, work=300))
    else:
        state.copy().apply(kingsolve.suggest_move(state, work=300))


def check_legal(state, plan):
    """The plan is legal, and comes back from its notation as it was."""
    verdict = kingsolve.check_plan(state, plan)
    require(verdict.legal, "a plan that was found or accepted is illegal")
    again = kingsolve.check_plan(state, verdict.notation)
    require(again.legal and _bare(again.plan) == _bare(verdict.plan), "notation reads back as another plan")


def check_verdict(state, verdict):
    if verdict.legal:
        check_legal(state, verdict.plan)
    else:
        check_message(verdict.reason)
    return verdict.legal


def _bare(plan):
    return plan.player, [(t.card, [replace(step, path=None) for step in t.steps]) for t in plan.turns]
