"""Importing this does the imports and builds the validators that every process of `failures` would."""

import tqdm  # noqa: F401

import kingsolve.cli
import kingsolve.lab.training.run
import kingsolve.puzzles
import kingsolve.session.console
import tests.cli.failures  # noqa: F401

assert kingsolve.cli.main.commands
kingsolve.puzzles.load_puzzle("6hgsyx")
kingsolve.load(kingsolve.new_game().to_dict())
