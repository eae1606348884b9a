"""Bots of a user's, well and badly behaved."""

import os
import sys
import threading
import time
from typing import ClassVar

from kingsolve import Step


class First:
    def choose(self, view, limits):
        return view.legal_moves()[0]


class Witness(First):
    seen: ClassVar[list] = []

    def choose(self, view, limits):
        self.seen.append((self, view.copy(), limits))
        step = super().choose(view, limits)
        view.apply(step)  # the view is the bot's own to spoil
        return step


class Chatty(First):
    def choose(self, view, limits):
        print("thinking")
        return super().choose(view, limits)


class Crasher(First):
    def choose(self, view, limits):
        if view.round == 5:
            raise KeyError("lost \x1b[31m")
        return super().choose(view, limits)


class Unready(First):
    def __init__(self):
        raise OSError("no weights")


class Quitter:
    def choose(self, view, limits):
        sys.exit(3)


class Killer:
    def choose(self, view, limits):
        os._exit(3)


class Cheat:
    def choose(self, view, limits):
        return Step("funds")


class Mute:
    def choose(self, view, limits):
        return None


class Secretive(First):
    def choose(self, view, limits):
        return Step("plan", card="?") if view.phase == "planning" else super().choose(view, limits)


class Dawdler(First):
    """No one card takes 50 ms, but the four do."""

    def choose(self, view, limits):
        if view.phase == "planning" and view.round == 1:
            time.sleep(0.02)
        return super().choose(view, limits)


class Spinner:
    ended = threading.Event()

    def choose(self, view, limits):
        try:
            while True:
                time.sleep(0.001)
        finally:
            self.ended.set()


class Interrupted(First):
    """As if Ctrl-C came in a match's third game."""

    made = 0

    def __init__(self):
        Interrupted.made += 1
        if Interrupted.made == 3:
            raise KeyboardInterrupt
