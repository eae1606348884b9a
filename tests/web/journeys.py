"""What users do in the page, for the tests and the benchmark."""

import re

from playwright.sync_api import expect

from kingsolve.formats.maps.grid import CityCell, FactoryCell, Rail, neighbor, opposite
from kingsolve.formats.maps.layout import OUTLINE
from kingsolve.game.map import label_at


def paint_board(user, board):
    """Copy a large board onto a blank one."""
    user.visit("#/edit")
    user.press("Paint a board")
    user.sees("Cities and their demand")
    cells = board.moved(board.first, min(OUTLINE, key=lambda point: point[::-1])).cells

    def name(point):
        return label_at(*point) if point in cells else "{},{}".format(*point)

    for point, cell in cells.items():
        if isinstance(cell, CityCell):
            user.press(cell.wants, "City wants")
            user.hex(name(point))
            user.type(cell.name)
        elif isinstance(cell, FactoryCell):
            user.press(cell.good, "Factory")
            user.hex(name(point))
    user.press("Rail", "Tool")
    for corners in _rails(cells):
        user.hex(*map(name, corners))


def _rails(cells):
    """Each rail's two ends, with its bends between them."""
    done = set()
    for point, cell in cells.items():
        for side in cell.sides if isinstance(cell, Rail) else ():
            if point in done or isinstance(cells.get(neighbor(point, side)), Rail):
                continue
            corners, at, heading = [neighbor(point, side)], point, opposite(side)
            while isinstance(rail := cells.get(at), Rail):
                done.add(at)
                onward = rail.sides[1 - rail.sides.index(opposite(heading))]
                corners += [at] * (onward != heading)
                at, heading = neighbor(at, onward), onward
            yield [*corners, at]


def enter_position(user, state):
    """Copy a position of the basic game onto an empty table. Cash is typed."""
    user.visit("#/edit")
    user.press(str(len(state.players)), "Players")
    user.press("Empty table")
    user.press(str(state.round), "Round")
    user.select("Starts", state.players[state.position.start_player].name)
    for good, price in state.market.prices.items():
        if price != state.edition.track[0]:
            user.press(str(price), f"Price of {good}")
    _add_goods(user, "Face-up tiles", state.market.face_up)
    rooms = {
        c.at: state.cities[c.name].room for c in state.map.cities if state.cities[c.name].room != c.demand
    }
    counts = {at: stock for at, stock in state.factories.items() if stock != 1} | rooms
    for count in sorted(set(counts.values())):
        user.press(str(count), "Goods or room")
        user.hex(*(at for at in counts if counts[at] == count))
    for player in state.players:
        user.press(player.name, "Player")
        user.hex(player.ship, *player.depots)
        user.fill("Cash", player.cash)
        for group, level in (("Airship level", player.airship), ("Train level", player.train)):
            if level > 1:
                user.press(str(level), group)
        _add_goods(user, "Hold", player.hold)
        for at, goods in player.depots.items():
            _add_goods(user, f"Depot {at}", goods)


def _add_goods(user, group, goods):
    for good, count in goods.items():
        for _ in range(count):
            user.press(re.compile(f"^More {good}"), group)


def click_plan(user, plan):
    """A plan of the basic game: cards and amounts by their buttons, and places on the board."""
    for number, turn in enumerate(plan.turns, 1):
        user.option(f"Card for turn {number} {turn.card}")
        for step in turn.steps:
            if step.do == "fly":
                user.hex(step.to)
            elif step.do in ("load", "unload"):
                user.option(f"{step.do.title()} {step.good} {step.count}")
            elif step.do in ("build", "adjust"):
                user.option("Action Build a depot" if step.at else "Action Adjust the route")
                user.hex(step.at or step.to)
            elif step.do == "ship":
                user.option("Action Ship goods")
                for label in (
                    f"From {step.source}",
                    f"Ship {step.good}",
                    f"To {step.to}",
                    f"Amount {step.count}",
                ):
                    if user.page.locator(".menu h2").all_inner_texts() == [label.split()[0]]:
                        user.option(label)
            else:
                user.option(
                    {"funds": "Action Solicit funds", "upgrade": f"Action Upgrade the {step.what}"}[step.do]
                )
        if user.button("Or End the turn").count():
            user.option("Or End the turn")


def play_until(user, words):
    """Take the first choice each time, on the board if it is a hex, until the status has these words."""
    status = user.page.locator(".search:not(.running) .status")
    while True:
        expect(status).to_be_visible()
        if words in status.inner_text():
            return
        if lit := sorted(user.marked("lit")):
            user.hex(lit[0])
        else:
            funds = user.button(re.compile("Solicit funds"))
            user.click(funds if funds.count() else user.page.locator(".menu button").first)
