"""Importing this does the imports and builds the validators that every process of `mishaps` would."""

import tqdm  # noqa: F401

import kingsolve.cli.group
import kingsolve.lab.training
import kingsolve.puzzles
import kingsolve.session.console
import tests.cli.mishaps  # noqa: F401

kingsolve.puzzles.load_puzzle("6hgsyx")
kingsolve.load(kingsolve.new_game().to_dict())
