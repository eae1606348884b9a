"""The bot ``greedy``, which looks one turn ahead. Frozen: other bots are measured against it."""

from kingsolve.game.edition import Card
from kingsolve.game.names import TURNS
from kingsolve.game.round import Round
from kingsolve.game.state import State, board_of
from kingsolve.game.step import Step
from kingsolve.lab.bots.greedy_gains import PLAIN_ACTION, Gains
from kingsolve.lab.bots.protocol import Limits

FAVOURITES = ("reginald", "isaac", "victor", "bishop", "sebastian", "clint", "thaddeus")
DIAMOND = 0.5  # what it costs to have one less for the later turns
_DIGITS = 6  # so that ties fall the same way on every platform
_FREE = ("steal", "load", "unload")  # steps that do not use the action


class Greedy:
    """It uses neither the clock nor chance."""

    def __init__(self) -> None:
        self._cards: list[str] = []

    def choose(self, view: State, limits: Limits) -> Step:
        seat = view.to_move or 0
        if view.phase == "characters":
            return max(view.legal_moves(), key=lambda step: step.character in FAVOURITES)
        if view.phase != "planning":
            return _best_step(view, seat, view.legal_moves())
        laid = list(view.players[seat].cards)
        if not laid or self._cards[: len(laid)] != laid:
            self._cards = _plan(view, seat)
        return Step("plan", card=self._cards[len(laid)])


def _best_step(state: State, seat: int, steps: list[Step]) -> Step:
    """A theft or a transfer that gains anything, or else the best of the other steps."""
    gains, me = Gains(state, seat), state.players[seat]
    if me.character == "eli":
        diamonds = {card.id: card.diamonds for card in board_of(state).hand(me.team)}
        needed = me.diamonds + sum(diamonds[card] for card in me.cards[state.position.turn :])
        spare = max(0, gains.diamond_limit - needed)
        steps = [step for step in steps if step.do != "refly" or diamonds[step.card or ""] <= spare]
    rated = [(round(gains.of(step), _DIGITS), step) for step in steps]
    free = [(gain, step) for gain, step in rated if step.do in _FREE and gain > 0]
    thefts = [(gain, step) for gain, step in free if step.do == "steal"]
    others = [(gain, step) for gain, step in rated if step.do not in _FREE]
    gain, step = max(thefts or free or others, key=lambda pair: pair[0])
    # ISAAC keeps his tokens for better actions while there are turns enough to spend them.
    saves = me.character == "isaac" and gain <= PLAIN_ACTION and me.tokens < gains.turns_left
    return Step("pass") if saves and not free and Step("pass") in steps else step


def _plan(view: State, seat: int) -> list[str]:
    """Turn after turn, the card with the best landing, as if rivals did nothing."""
    me = view.players[seat]
    hand = sorted(board_of(view).hand(me.team), key=lambda card: (card.diamonds, card.order))
    problem = Round(view, seat)
    state, cards, diamonds = problem.start(), list(me.cards), 0
    played: list[Step] = []
    for turn in range(TURNS):
        gains = Gains(state, seat)
        spare = gains.diamond_limit - diamonds
        if turn == len(cards):
            cards.append(_best_card(state, seat, gains, [c for c in hand if c.id not in cards], spare))
        if turn == TURNS - 1:
            break
        cost = next(card.diamonds for card in hand if card.id == cards[turn])
        diamonds += cost if cost <= spare else 0
        # The rules want all four cards down before a turn, so the later ones are stand-ins.
        state = problem.start()
        for card in [*cards, *(c.id for c in hand if c.id not in cards)][len(me.cards) : TURNS]:
            state.apply(Step("plan", card=card))
        for step in played:
            state.apply(step)
        while problem.turn_of(state) == turn:
            certain = [step for step in state.legal_moves() if step.do != "refly" and not step.wager]
            played.append(_best_step(state, seat, certain))
            state.apply(played[-1])
    return cards


def _best_card(state: State, seat: int, gains: Gains, hand: list[Card], spare: int) -> str:
    me = state.players[seat]
    ends = {
        card: board_of(state).flights(me.character, card.id, me.ship or "")
        for card in hand
        if card.diamonds <= spare
    }
    landings = {at: gains.landing(at) for at in set().union(*ends.values())}

    def worth(card: Card) -> float:
        return round(max((landings[at] for at in ends[card]), default=0) - DIAMOND * card.diamonds, _DIGITS)

    return max(ends, key=worth, default=hand[0]).id
