"""The page in Chromium. The fixture ``user`` fails a test that has a script error."""

import json
import re

import pytest
import tomli
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import kingsolve
from kingsolve.formats.maps.grid import bundled_board, read_board
from kingsolve.formats.read import EXAMPLE
from kingsolve.puzzles import course, load_puzzle
from tests.web import journeys
from tests.web.browser import DESKTOP, PHONE


def check_looks(user):
    """No serious finding from axe, and no sideways scrolling at a phone's width."""
    found = Axe().run(user.page, options={"resultTypes": ["violations"]}).response["violations"]
    assert [
        (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
    ] == []
    user.page.set_viewport_size(PHONE)
    assert user.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    user.page.set_viewport_size(DESKTOP)


def download(user, button):
    with user.page.expect_download() as saved:
        user.press(button)
    return tomli.loads(saved.value.path().read_text(encoding="utf-8"))


def test_a_puzzle_is_failed_solved_and_remembered(user):
    puzzle = load_puzzle(course()[0].id)
    user.visit("#/puzzles")
    user.follow(re.compile("Next lesson"))
    user.press("Hint")
    user.sees(puzzle.hints[0])
    for turn, card in enumerate(("1a", "1b", "2b", "2c"), 1):
        user.option(f"Card for turn {turn} {card}")
        user.hex(min(user.marked("lit")))
        user.option("Action Solicit funds")
    user.sees(re.compile(rf"You reached \d+ of {puzzle.optimum}.*Turn \d lost", re.DOTALL))
    user.press("Undo")
    user.reload()
    user.sees("Solicit funds ($3)")
    check_looks(user)
    user.press("Start again")
    journeys.click_plan(user, puzzle.solution)
    user.sees(f"Solved: {puzzle.optimum} is the optimum.")
    user.sees(f"${kingsolve.check_plan(puzzle.state, puzzle.solution).cash} ·")
    user.press("Solution")
    user.press("Next step")
    user.sees("step 1 of")
    user.press("End")
    user.sees(puzzle.explanation.split("\n")[0])
    user.follow("All puzzles")
    user.sees("1 of 15 solved")
    user.press("5", "Level")
    expect(user.page.locator(".tile")).to_have_count(len(kingsolve.puzzles.list_puzzles(difficulty=5)))
    check_looks(user)


def test_a_position_is_entered_and_analysed(user):
    state = kingsolve.load(EXAMPLE)
    journeys.enter_position(user, state)
    assert user.clicks < 120
    user.hex("C5")
    assert user.marked("fault") == {"C5"}
    check_looks(user)
    user.press("Undo")
    updated = user.page.locator(".art").inner_html()
    user.reload()
    assert user.page.locator(".art").inner_html() == updated
    assert kingsolve.load(download(user, "Save position")) == state

    user.follow("Analyse")
    lines, art = user.page.locator("button.line"), user.page.locator(".art")
    expect(lines).to_have_count(4)
    user.press("Stop")
    drawing = art.inner_html()
    lines.last.hover()
    user.page.wait_for_function("old => document.querySelector('.art').innerHTML !== old", arg=drawing)
    check_looks(user)

    best = kingsolve.solve_round(state, "score", "search")
    user.press("Best round")
    user.sees(f"Proved: {best.value} is the most.")
    user.click(user.page.get_by_text("What if…"))
    user.click(user.page.get_by_label("Build nothing"))
    limited = kingsolve.solve_round(state, "score", "search", what_if=kingsolve.WhatIf(no_building=True))
    assert limited.value < best.value
    user.sees(f"Proved: {limited.value} is the most.")

    user.press("Your plan")
    for turn, card in enumerate(("1a", "1b", "2b", "2c"), 1):
        user.option(f"Card for turn {turn} {card}")
        if turn == 1:
            assert user.marked("lit") == {"C8", "C9", "D9", "E8", "E9"}  # D8's neighbours, but for Milwaukee
        user.hex(min(user.marked("lit")))
        user.option("Action Solicit funds")
    user.sees(re.compile(r"It loses \d\d\.\d ± "))


def cells(board):
    """Rail has no direction."""
    return {point: {*cell.sides} if hasattr(cell, "sides") else cell for point, cell in board.cells.items()}


def test_a_board_is_painted_and_played_on(user, store):
    board = bundled_board("lakes-1")
    journeys.paint_board(user, board)
    assert user.clicks < 80
    user.sees("No factory makes food")
    check_looks(user)
    assert cells(read_board(download(user, "Save board"), "", "")) == cells(board)
    user.select("Add a board", "delta-1")
    user.press("↻ Turn right")
    user.sees("The map has no faults.")
    user.follow("Edition")
    user.fill("Starting cash (money)", 15)
    check_looks(user)
    user.follow("Play on")
    user.press("1", "Bots' level")
    check_looks(user)
    user.press("Start the game")
    journeys.play_until(user, "turn 2")
    start = kingsolve.load_game(store.path("games", user.id)).before(0)
    assert (len(start.map.hexes), start.players[0].cash) == (
        len(board.cells) + len(bundled_board("delta-1").cells),
        15,
    )


def test_a_round_against_a_bot_is_played_and_reviewed(user, store):
    user.visit("#/play")
    user.fill("Seed", 1)
    user.press("Start the game")
    journeys.play_until(user, "Round 1, turn 2")
    user.reload()
    assert user.page.locator(".player").last.locator(".chip").all_inner_texts()[2:] == ["?", "?"]
    check_looks(user)
    journeys.play_until(user, "Round 2")
    record = kingsolve.load_game(store.path("games", user.id))
    kingsolve.review(record, work=5000)  # by work, so that the marks repeat
    user.follow("Review")
    user.select("Time", "2 s")
    user.press("Review the game")
    user.sees("Decisions of")
    record.save(store.path("games", user.id))
    user.reload()
    turns = [each for each in record.review["decisions"] if each["player"] == 0 and "turn" in each]
    mistake = max(turns, key=lambda each: each["points_lost"])
    user.press(re.compile(f"turn {mistake['turn']} {mistake['played']}"))
    expect(user.page.locator("main")).not_to_contain_text(mistake["reason"])
    check_looks(user)
    user.press("Try again")
    user.hex(mistake["played"].split()[1])
    user.option("Action Solicit funds")
    user.sees("Not yet.")
    user.press("Show the better play")
    user.sees(mistake["reason"])
    user.click(user.page.locator(".plot"))
    user.press("Analyse")
    user.sees("Plans for Red")


def test_a_double_click_plays_one_step(user):
    user.visit(f"#/puzzles/{course()[0].id}")
    user.option("Card for turn 1 1a")
    user.page.locator(".menu button").first.hover()
    for count in (1, 2):
        user.page.mouse.down(click_count=count)
        user.page.mouse.up(click_count=count)
        user.settle()
        user.page.locator(".menu button").first.hover()
        if count == 1:
            after_one = user.page.locator(".right").inner_text()
    assert "Fly to" in after_one and user.page.locator(".right").inner_text() == after_one


def test_a_turn_is_played_by_keyboard_alone(user):
    keys = user.page.keyboard

    def tab_to(selector, key="Tab"):
        for _ in range(40):
            if user.page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            keys.press(key)
        pytest.fail(f"{selector} gets no focus")

    user.visit(f"#/puzzles/{course()[0].id}")
    tab_to(".card")
    keys.press("Enter")
    user.settle()
    assert user.page.evaluate("document.activeElement.matches('.menu button')")
    tab_to(".window", "Shift+Tab")
    for key in ("ArrowDown", "ArrowRight", "ArrowLeft"):
        keys.press(key)
    [at] = user.marked("cursor")
    user.sees(re.compile(f"{at} · .*can be picked"))
    keys.press("Enter")
    user.sees(f"Fly to {at}")


def test_names_stay_text(user):
    name = "<img src=x onerror=alert(1)>&amp;'\"</text><b id=planted>"
    text = json.dumps(kingsolve.new_game(seed=1).to_dict())
    for old in ("Red", "Denver", "2b"):
        text = text.replace(
            f'"{old}"', json.dumps(f"{old[1]}{name}" if old != "Denver" else "<b id=planted>")
        )
    user.visit("#/edit")
    check_looks(user)
    user.page.set_input_files(
        "input[type=file]", {"name": f"{name[:20]}.json", "mimeType": "", "buffer": text.encode()}
    )
    user.sees(f"Plans for e{name}")
    expect(user.page.locator("button.line").first).to_be_visible()
    for view in ("analyse/{}", "edit/{}/map", "edit/{}/position"):
        user.visit("#/" + view.format(user.id))
        expect(user.page.locator(".art")).to_contain_text("id=planted>")
        assert user.page.locator("#planted, [onerror]").count() == 0
