"""kingsolve against OpenSpiel on this same game: ``python -m tests.benchmarks.openspiel``."""

import argparse
import time

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

import kingsolve
from kingsolve.adapters.openspiel import from_state

UCT = 2**0.5


def ours(state, simulations, seed):
    # Its limit is work, of which a playout takes about 200.
    search = kingsolve.Mcts(playouts="random").search
    return search(state, work=simulations * 100 * 200, seed=seed).simulations


def their_native(state, simulations, seed):
    start, rollouts = from_state(state), pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(start.get_game(), rollouts, UCT, simulations, 1000, False, seed, False)
    return bot.mcts_search(start).explore_count


def their_python(state, simulations, seed):
    start, rng = from_state(state), np.random.RandomState(seed)
    rollouts = mcts.RandomRolloutEvaluator(1, rng)
    bot = mcts.MCTSBot(start.get_game(), UCT, simulations, rollouts, solve=False, random_state=rng)
    return bot.mcts_search(start).explore_count


def their_is_mcts(state, simulations, seed):
    start, rng = from_state(state), np.random.RandomState(seed)
    rollouts = mcts.RandomRolloutEvaluator(1, rng)
    ismcts.ISMCTSBot(start.get_game(), rollouts, UCT, simulations, random_state=rng).run_search(start)
    return simulations


SEARCHES = {
    "kingsolve MCTS": ours,
    "OpenSpiel C++ MCTS": their_native,
    "OpenSpiel Python MCTS": their_python,
    "OpenSpiel Python IS-MCTS": their_is_mcts,
}


def speeds(players, simulations, deals):
    """Simulations for each second of processor time, set-up included, from round 1's planning."""
    done, spent = dict.fromkeys(SEARCHES, 0), dict.fromkeys(SEARCHES, 0.0)
    for seed in range(deals):
        state = kingsolve.new_game(players, seed)
        for name, search in SEARCHES.items():
            began = time.process_time()
            done[name] += search(state, simulations, seed)
            spent[name] += time.process_time() - began
    return {name: done[name] / spent[name] for name in SEARCHES}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=300, help="of each of OpenSpiel's searches")
    parser.add_argument("--deals", type=int, default=3, help="for the speeds; 0 leaves them out")
    parser.add_argument("--games", type=int, default=60, help="0 leaves out the match")
    parser.add_argument("--limits", default="time=0.2,turn=0.06", help="for both bots")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for players in (2, 4) if options.deals else ():
        print(f"{players} players, uniformly random playouts to the end of the game")
        rates = speeds(players, options.simulations, options.deals)
        for name, rate in rates.items():
            print(f"  {name:26}{rate:9,.0f} simulations/s{rates['kingsolve MCTS'] / rate:8.1f}", flush=True)
    if options.games:
        bots = [f"best:{options.limits}", f"py=kingsolve.adapters.openspiel.IsMcts:{options.limits}"]
        began, used = time.monotonic(), time.process_time()
        print(kingsolve.arena(bots, options.games, seed=options.seed))
        print(f"{time.monotonic() - began:.0f} s, and {time.process_time() - used:.0f} s of processor time")


if __name__ == "__main__":
    main()
