"""A CP-SAT model that folds constants away, and that gives up when the budget is spent."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from ortools.sat.python import cp_model

from kingsolve.search.budget import Budget

# OR-Tools' own unions do not type-check under arithmetic, so these names only document.
Lit: TypeAlias = Any  # True, False, a Boolean variable or its negation
Number: TypeAlias = Any  # an int or a variable
Sum: TypeAlias = Any  # a linear expression of those

_POLL_EVERY = 64


class OutOfBudget(Exception):
    """The budget ran out while the model was being built."""


def no(lit: Lit) -> Lit:
    return not lit if isinstance(lit, bool) else ~lit


def total(terms: Iterable[Sum]) -> Sum:
    constant, rest = 0, []
    for term in terms:
        if isinstance(term, int):
            constant += term
        else:
            rest.append(term)
    if not rest:
        return constant
    summed = rest[0] if len(rest) == 1 else cp_model.LinearExpr.sum(rest)
    return summed + constant if constant else summed


class Builder:
    def __init__(self, budget: Budget) -> None:
        self.model = cp_model.CpModel()
        self._budget = budget
        self._calls = 0

    def poll(self) -> None:
        if self._budget.spent:
            raise OutOfBudget

    def _tick(self) -> None:
        self._calls += 1
        if not self._calls % _POLL_EVERY:
            self.poll()

    def flag(self) -> Lit:
        self._tick()
        return self.model.new_bool_var("")

    def number(self, least: int, most: int) -> Number:
        self._tick()
        return least if least == most else self.model.new_int_var(least, most, "")

    def named(self, value: Sum, least: int, most: int) -> Number:
        """A variable equal to ``value``, which is thereby kept within the bounds."""
        if isinstance(value, int):
            self.add(least <= value <= most)
            return value
        number = self.number(least, max(least, most))
        self.add(number == value)
        return number

    def amount(self, chosen: Lit, most: int) -> Number:
        """From 1 to ``most`` if ``chosen``, else 0."""
        if most == 1:
            return chosen
        number = self.number(0, most)
        self.add(number >= chosen)
        self.add(number <= most * chosen)
        return number

    def add(self, constraint: Any, *when: Lit) -> None:
        """A linear constraint that holds if all of ``when`` do."""
        if constraint is True or any(lit is False for lit in when):
            return
        if constraint is False:
            self.clause(map(no, when))
            return
        self._tick()
        added = self.model.add(constraint)
        if open_ := [lit for lit in when if lit is not True]:
            added.only_enforce_if(open_)

    def clause(self, lits: Iterable[Lit]) -> None:
        open_ = []
        for lit in lits:
            if lit is True:
                return
            if lit is not False:
                open_.append(lit)
        self._tick()
        self.model.add_bool_or(open_)

    def needs(self, lit: Lit, *options: Lit) -> None:
        """``lit`` holds only if one of the options does."""
        self.clause((no(lit), *options))

    def at_most_one(self, lits: Iterable[Lit]) -> None:
        if len(open_ := [lit for lit in lits if lit is not False]) > 1:
            self.model.add_at_most_one(open_)

    def split(self, whole: Lit, parts: Iterable[Lit]) -> None:
        """Exactly one part holds if ``whole`` does, and none otherwise."""
        self.model.add_exactly_one([lit for lit in (no(whole), *parts) if lit is not False])

    def one_of(self, parts: Iterable[Lit]) -> Lit:
        """Whether a part holds. The parts exclude each other."""
        open_ = [lit for lit in parts if lit is not False]
        if len(open_) <= 1:
            return open_[0] if open_ else False
        whole = self.flag()
        self.split(whole, open_)
        return whole

    def any_of(self, lits: Iterable[Lit]) -> Lit:
        open_ = [lit for lit in lits if lit is not False]
        if any(lit is True for lit in open_):
            return True
        if len(open_) <= 1:
            return open_[0] if open_ else False
        some = self.flag()
        self.needs(some, *open_)
        self.model.add_bool_and([~lit for lit in open_]).only_enforce_if(~some)
        return some

    def both(self, one: Lit, other: Lit) -> Lit:
        return no(self.any_of((no(one), no(other))))
