"""How fast the page answers in Chromium on a seven-player map, and the clicks that it takes to enter a table.

python -m tests.benchmarks.page [SCREENSHOT.png]
"""

import json
import os
import statistics
import sys
import tempfile

import kingsolve
from kingsolve.formats.maps.grid import bundled_board
from kingsolve.formats.maps.layout import is_large
from kingsolve.formats.read import EXAMPLE, bundled_names
from kingsolve.session.game import GameSession
from tests.web import journeys
from tests.web.browser import User, chromium
from tests.web.client import serving

# From a click to the frame after its answer, and to the frame that first lists a plan.
STOPWATCH = """
window.times = { clicks: [], plans: [] };
addEventListener("click", ({ timeStamp }) => {
  const note = (list, isDone) => {
    if (isDone()) requestAnimationFrame(() => setTimeout(() => list.push(performance.now() - timeStamp)));
    else setTimeout(() => note(list, isDone), 2);
  };
  setTimeout(() => note(times.clicks, () => !("waiting" in document.body.dataset)));
  if (window.awaitsPlan) setTimeout(() => note(times.plans, () => document.querySelector("button.line")));
}, true);
"""


def round_three(players, seed):
    record = kingsolve.GameRecord(kingsolve.new_game(players, seed, standard=True))
    record.player = 0
    session = GameSession(record, ["greedy"], seed)
    while (record.state.round, record.state.phase) != (3, "planning"):
        if record.state.to_move == 0:
            record.play(kingsolve.suggest_move(record.state.view(), level=2, work=2000))
        else:
            session.opponents.play(record)
    return record


def report(user, what, kind="clicks"):
    user.page.wait_for_timeout(200)
    times = sorted(user.page.evaluate(f"times.{kind}.splice(0)"))
    figures = statistics.median(times), times[len(times) * 9 // 10], times[-1]
    print(f"| {what} | {len(times)} | " + " | ".join(f"{each:.0f}" for each in figures) + " |", flush=True)


def visit(user, view):
    user.visit(view)
    user.page.wait_for_timeout(300)
    user.page.evaluate("times.clicks.length = 0")


def time_clicks(user, call, record, suffix):
    state = record.at()
    draft = call.open_state(state)
    visit(user, f"#/analyse/{draft}")
    user.press("Your plan")
    for _ in range(3):
        for _ in range(3):
            user.click(user.page.locator(".menu .card").first)
            user.hex(min(user.marked("lit")))
            user.option("Action Solicit funds")
        user.press("Start again")
    report(user, f"Entering a plan{suffix}")
    visit(user, f"#/edit/{draft}/position")
    user.press("7", "Goods or room")
    user.hex(*list(state.factories)[:30])
    report(user, f"Editing a position{suffix}")
    visit(user, f"#/edit/{draft}/map")
    user.press("food", "Factory")
    user.hex(*state.map.hexes[100:130])
    report(user, f"Painting the map{suffix}")
    table = {key: value for key, value in record.to_dict().items() if key not in ("opponents", "seed")}
    visit(user, f"#/play/{call.open({'game.json': json.dumps(table)})}")
    journeys.play_until(user, "turn 3")
    report(user, f"Following a table{suffix}")


def main():
    os.environ["XDG_DATA_HOME"] = tempfile.mkdtemp()
    records = [round_three(7, seed) for seed in range(10)]
    with serving() as (call, _, _), chromium() as browser:
        user = User(browser, call.address)
        user.page.add_init_script(STOPWATCH)
        print("| What | Clicks | Median, ms | 90th percentile | Slowest |\n|---|---|---|---|---|")
        for record in records:
            visit(user, f"#/edit/{call.open_state(record.at())}/position")
            user.page.evaluate("window.awaitsPlan = true")
            user.follow("Analyse")
            user.sees("to win")
            user.page.evaluate("window.awaitsPlan = false")
        report(user, "From Analyse to the first plan", "plans")
        user.select("Time to think", "120 s")
        user.sees("to win")
        user.page.evaluate("times.clicks.length = 0")
        for index in range(32):
            user.page.locator("button.line").nth(index % 2).dispatch_event("click")
            user.settle()
            user.page.wait_for_timeout(100)
        report(user, "Drawing a listed plan, during its search")
        time_clicks(user, call, records[0], "")
        params = {"draft": call.open_state(records[1].at()), "what_if": {}, "seconds": 120}
        search = call.send("/api/suggest", json.dumps(params))
        time_clicks(user, call, records[0], ", during a search")
        for part in search:
            part.close()
        count_clicks(user)
        if len(sys.argv) > 1:
            visit(user, f"#/analyse/{call.open({'Round 3': json.dumps(round_three(2, 3).at().to_dict())})}")
            user.button("Again").wait_for()
            user.page.screenshot(path=sys.argv[1])


def count_clicks(user):
    for board in filter(is_large, map(bundled_board, bundled_names("board"))):
        user.clicks = 0
        journeys.paint_board(user, board)
        print(f"{user.clicks} clicks: the board {board.name}")
    user.clicks = 0
    journeys.enter_position(user, kingsolve.load(EXAMPLE))
    print(f"{user.clicks} clicks: the bundled four-player position")


if __name__ == "__main__":
    main()
