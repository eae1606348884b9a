"""Advice in an asyncio program: the search runs in a thread, and ends when its task is cancelled."""

import asyncio
import threading

import kingsolve


async def suggest(state: kingsolve.State, seconds: float) -> kingsolve.Suggestion:
    stop = threading.Event()
    try:
        return await asyncio.to_thread(kingsolve.suggest_plan, state, time_limit=seconds, stop=stop)
    finally:
        stop.set()  # cancelling a task does not end its thread


async def main() -> None:
    await asyncio.to_thread(kingsolve.warm_up)
    state = kingsolve.new_game(players=2, seed=1)
    try:
        await asyncio.wait_for(suggest(state, 600), timeout=0.2)
    except TimeoutError:
        print("Cancelled.")
    print((await suggest(state, 0.2)).notation)


if __name__ == "__main__":
    asyncio.run(main())
