"""A seeded sample of each target, and planted faults that the oracles must find."""

import os
import pickle
from importlib import import_module
from io import BytesIO

import pytest

import kingsolve
from kingsolve.best_round import check
from kingsolve.bots.spec import parse_bot
from kingsolve.formats import normalize, read
from kingsolve.game import errors

from . import TARGETS, oracles, pickles, samples
from .oracles import Finding
from .provider import RAW, DataProvider, random_inputs
from .sandbox import confined


@pytest.fixture(autouse=True)
def sandbox():
    with confined():
        yield


def sample(name, count=20):
    target = import_module(f"{__package__}.{name}")
    return [target.run(DataProvider(data)) for data in [*random_inputs(count), RAW + b"\x1b[2J{]" * 4]]


@pytest.mark.parametrize("name", TARGETS)
def test_a_sample_finds_nothing_and_gets_past_the_checks(name):
    assert set(sample(name)) == {True, False}


@pytest.mark.parametrize(
    ("name", "kind"), [("files", ZeroDivisionError), ("engine", Finding), ("pickles", ZeroDivisionError)]
)
def test_a_stray_exception_is_found(name, kind, monkeypatch):
    monkeypatch.setattr(normalize, "whole", lambda value: 1 / 0)
    with pytest.raises(kind):
        sample(name, 100)


@pytest.mark.parametrize(("tail", "words"), [("\x1b[2J", "control character"), ("x" * 3000, "too long")])
def test_an_unfit_message_is_found(tail, words, monkeypatch):
    monkeypatch.setattr(errors, "readable", lambda message: message + tail)
    with pytest.raises(Finding, match=words):
        sample("files")


def test_a_lossy_save_is_found(monkeypatch):
    save = kingsolve.save
    monkeypatch.setattr(kingsolve, "save", lambda state, path: save(samples.game(0)[1], path))
    with pytest.raises(Finding, match="loads as another"):
        oracles.check_state(samples.game(0)[0], DataProvider(b""))


def test_notation_that_reads_back_otherwise_is_found(monkeypatch):
    write = check.write_notation
    monkeypatch.setattr(
        check, "write_notation", lambda *given: write(*given).replace("funds", "upgrade train")
    )
    plan = kingsolve.check_plan(state := kingsolve.load("position.json"), samples.NOTATION).plan
    with pytest.raises(Finding, match="another plan"):
        oracles.check_legal(state, plan)


def test_the_sandbox_hides_other_files_and_imports_no_bot():
    with pytest.raises(kingsolve.BadInput, match="no such file"):
        read.open_source(__file__, "position")
    assert not os.path.exists(__file__)
    with pytest.raises(Finding, match="an import"):
        parse_bot("py=absent.Bot")


def test_only_the_names_in_our_own_pickles_are_loaded():
    with pytest.raises(pickle.UnpicklingError, match=r"builtins\.len"):
        pickles.Restricted(BytesIO(pickle.dumps(len))).load()
