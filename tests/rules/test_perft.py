"""Counts of all the lines of play from a position, which the kernels and the reference must both find."""

import pytest

import kingsolve
from tests import reference

from .known_cases import read_case
from .tables import MAP

# A case, and the lines of 1, 2, 3, ... steps from the start of its first turn.
COUNTS = {
    "example.toml": [10, 80, 949, 6578, 26778],
    "pocket/harvey-1.json": [1, 5, 24, 148, 826, 3583, 14963, 75182],
    "pocket/aurelia-1.json": [1, 12, 104, 485, 1476, 6160, 32923],
    "pocket/isaac-1.json": [5, 25, 236, 1957, 3151, 13614, 94131],
    "pocket/victor-1.json": [3, 27, 248, 1790, 10238, 53661],
    "pocket/eva-1.json": [1, 5, 26, 58, 452, 2676, 16016],
    "pocket/flora-1.json": [1, 8, 61, 937, 23852],
    "pocket/bishop-1.json": [11, 135, 624, 3309, 30923],
    "pocket/sebastian-1.json": [8, 34, 355, 5772, 17199],
    "pocket/corey-1.json": [17, 88, 274, 1697, 11884, 50279],
    "pocket/clint-1.json": [10, 60, 1305, 8407, 31831],
    "pocket/eli-1.json": [10, 96, 1200, 23206],
    "pocket/thaddeus-1.json": [5, 65, 662, 5177, 39317],
    "pocket/ezekiel-1.json": [11, 132, 697, 5012, 37971],
    "table/basic-4p-round4.json": [77, 6532, 236857],
    "table/eva-4p-round5.json": [11, 2101, 256673],
}


def first_turn(name):
    """The case after everyone has laid the last card of their hand and then the first three."""
    game = reference.load(read_case(name))
    while game.phase == "planning":
        steps = reference.legal_steps(game)
        reference.play(game, steps[0] if game.players[game.seat].cards else steps[-1])
    return game


@pytest.mark.parametrize("name", COUNTS)
def test_the_kernels_count_the_pinned_lines(name):
    state = kingsolve.load(reference.write(first_turn(name)))
    assert [state.perft(depth + 1) for depth in range(len(COUNTS[name]))] == COUNTS[name]


@pytest.mark.parametrize("name", COUNTS)
def test_the_reference_counts_the_smaller_of_them(name):
    game, smaller = first_turn(name), [count for count in COUNTS[name] if count < 20_000]
    assert [reference.perft(game, depth + 1) for depth in range(len(smaller))] == smaller


def test_planning_has_11880_lines_for_each_player():
    position = read_case("example.toml")
    assert kingsolve.load(position).perft(4) == reference.perft(reference.load(position), 4) == 11_880


def test_set_up_counts_its_chance_outcomes():
    state = kingsolve.new_game(2, seed=0, standard=True, map=MAP, setup=False)
    # Two teams, two characters, and then 8 rail hexes for the first depot.
    assert state.perft(5) == 7 * 6 * 2 * 2 * 8
    assert state.perft(7) == reference.perft(reference.load(state.to_dict()), 7)
