"""A wrapper of ``CpModel`` that folds constants, and that stops building when the budget is spent."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from ortools.sat.python import cp_model

from kingsolve.search.budget import Budget

# OR-Tools' own unions do not type-check under arithmetic, so these aliases are only documentation.
Lit: TypeAlias = Any  # True, False, a Boolean variable or its negation
Number: TypeAlias = Any  # an int or a variable
Expr: TypeAlias = Any  # a linear expression of those

_POLL_EVERY = 64  # variables and constraints between checks of the budget


class OutOfBudget(Exception):
    """The budget ran out while the model was being built."""


@dataclass(frozen=True)
class Bounded:
    """A linear expression with known lower and upper bounds."""

    value: Expr
    least: int
    most: int


def neg(lit: Lit) -> Lit:
    return not lit if isinstance(lit, bool) else ~lit


def total(terms: Iterable[Expr]) -> Expr:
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

    def new_bool(self) -> Lit:
        self._tick()
        return self.model.new_bool_var("")

    def new_int(self, least: int, most: int) -> Number:
        self._tick()
        return least if least == most else self.model.new_int_var(least, most, "")

    def define(self, value: Expr, least: int, most: int) -> Number:
        """A variable equal to ``value``. This also constrains ``value`` to the bounds."""
        if isinstance(value, int):
            self.add(least <= value <= most)
            return value
        number = self.new_int(least, max(least, most))
        self.add(number == value)
        return number

    def amount(self, chosen: Lit, most: int) -> Number:
        """An integer from 1 to ``most`` if ``chosen``, else 0."""
        if most == 1:
            return chosen
        number = self.new_int(0, most)
        self.add(number >= chosen)
        self.add(number <= most * chosen)
        return number

    def add(self, constraint: Any, *when: Lit) -> None:
        """Add a linear constraint, enforced if all the literals in ``when`` are true."""
        if constraint is True or any(lit is False for lit in when):
            return
        if constraint is False:
            self.clause(map(neg, when))
            return
        self._tick()
        added = self.model.add(constraint)
        if unfixed := [lit for lit in when if lit is not True]:
            added.only_enforce_if(unfixed)

    def clause(self, lits: Iterable[Lit]) -> None:
        unfixed = []
        for lit in lits:
            if lit is True:
                return
            if lit is not False:
                unfixed.append(lit)
        self._tick()
        self.model.add_bool_or(unfixed)

    def implies(self, lit: Lit, *options: Lit) -> None:
        """If ``lit`` is true, at least one of the options is."""
        self.clause((neg(lit), *options))

    def at_most_one(self, lits: Iterable[Lit]) -> None:
        if len(unfixed := [lit for lit in lits if lit is not False]) > 1:
            self.model.add_at_most_one(unfixed)

    def exactly_one_if(self, whole: Lit, parts: Iterable[Lit]) -> None:
        """Exactly one part is true if ``whole`` is, and none otherwise."""
        self.model.add_exactly_one([lit for lit in (neg(whole), *parts) if lit is not False])

    def one_of(self, parts: Iterable[Lit]) -> Lit:
        """A literal for whether any part is true. This also makes the parts mutually exclusive."""
        unfixed = [lit for lit in parts if lit is not False]
        if len(unfixed) <= 1:
            return unfixed[0] if unfixed else False
        whole = self.new_bool()
        self.exactly_one_if(whole, unfixed)
        return whole

    def any_of(self, lits: Iterable[Lit]) -> Lit:
        unfixed = [lit for lit in lits if lit is not False]
        if any(lit is True for lit in unfixed):
            return True
        if len(unfixed) <= 1:
            return unfixed[0] if unfixed else False
        some = self.new_bool()
        self.implies(some, *unfixed)
        self.model.add_bool_and([~lit for lit in unfixed]).only_enforce_if(~some)
        return some

    def both(self, one: Lit, other: Lit) -> Lit:
        return neg(self.any_of((neg(one), neg(other))))
