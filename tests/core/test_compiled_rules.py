"""A user's own rules, compiled inside a model."""

import warnings

import numpy as np
import pytest
from helpers import random_task
from numpy.testing import assert_array_equal

from artsim.engines import CompileWarning
from artsim.models import ART, ARTMAP
from artsim.rules import Fuzzy, Rule, total

SHARPNESS = 2.0


class Sharp(Fuzzy):
    """Not monotonic in |A ∧ w|, so a bound on that sum would pick wrong winners."""

    def choice(self, A, w):
        overlap = total(np.minimum(A, w))
        if overlap > 0.9 * total(w):
            return 1 - overlap / (self.alpha + total(w))
        return overlap / len(A) + SHARPNESS * abs(A[0] - w[0])


class Loopy(Rule):
    reach: float = 0.5

    def choice(self, A, w):
        distance = 0
        for i in range(len(A)):
            distance += abs(A[i] - w[i])
        return -distance

    def match(self, A, x, w):
        return 1 - np.sort(np.abs(A - w[:-1]))[-1]

    def learn(self, A, w):
        centre = w[:-1]
        centre += (A - centre) * self.reach / w[-1]
        w[-1] += 1
        return w

    def encode(self, a):
        a *= a
        return a

    def first_weight(self, A):
        return np.hstack((A, np.eye(1).ravel()))


def fit_on_both_engines(rule, rho):
    X, y = random_task(0, rows=150, features=5)
    given = X.copy()
    module = ART(rule, rho, bounds=(0, 1))
    plain, compiled = (ARTMAP(module, engine=e).fit(X, y) for e in ("messages", "compiled"))
    assert_array_equal(X, given)
    assert_array_equal(plain.weights_, compiled.weights_)
    assert_array_equal(plain.predict(X), compiled.predict(X))
    return compiled


def test_a_choice_rule_from_this_file_runs_compiled_and_never_stale(monkeypatch):
    first = fit_on_both_engines(Sharp(), 0.6)
    monkeypatch.setitem(globals(), "SHARPNESS", -2.0)
    assert not np.array_equal(first.weights_, fit_on_both_engines(Sharp(), 0.6).weights_)


def test_a_rule_with_loops_and_arrays_runs_compiled():
    assert 5 < fit_on_both_engines(Loopy(), 0.5).n_categories_ < 150


class Naming(Fuzzy):
    def match(self, A, x, w):
        bonus, i = 0.0, 0
        if (overlap := total(x)) > 3 and (bonus := A[0] / 10) > 0.05:
            bonus += 0.01
        lift = (step := 0.02) if A[1] > 0.5 else (step := -0.02) / 2
        while (gap := A[i] - w[i]) < 0.1 and (i := i + 1) < 4:
            lift += gap / 50
        return overlap / total(A) + bonus + lift + step + gap / 10 - i / 100


class NamingInside(Fuzzy):
    def match(self, A, x, w):
        return sum([(last := value) for value in x]) / total(A) + last / 10


def test_a_name_that_an_expression_assigns_holds_only_on_the_paths_that_assign_it():
    assert 5 < fit_on_both_engines(Naming(), 0.7).n_categories_ < 150
    with pytest.warns(CompileWarning, match="`:=` does not compile in a comprehension"):
        fit_on_both_engines(NamingInside(), 0.7)


class Stretching(Loopy):
    def learn(self, A, w):
        centre, count = w[:-1], w[-1:]
        return np.concatenate((centre + (A - centre) / (count + 1), count + 1))

    def choice(self, A, w):
        return total(np.minimum(np.concatenate((A, 1 - A)), np.concatenate((w[:-1], 1 - w[:-1]))))


def test_a_rule_that_relies_on_broadcasting_compiles():
    X, _ = random_task(0, features=300)
    compiled = ART(Stretching(), 0.0, engine="compiled").fit(X)
    assert_array_equal(compiled.weights_, ART(Stretching(), 0.0, engine="messages").fit(X).weights_)


class SuperAfterIf(Fuzzy):
    def choice(self, A, w):
        scale = 1.0
        if A[0] > 0.5:
            scale = 2.0
        return scale * super().choice(A, w)


def test_a_bare_super_after_a_branch_compiles():
    with warnings.catch_warnings(action="error", category=CompileWarning):
        fit_on_both_engines(SuperAfterIf(), 0.5)


class Amplified(Fuzzy):
    def encode(self, a):
        return np.concatenate((1.1 * a, 0.9 - a))


def test_the_bound_holds_for_patterns_outside_the_unit_range():
    X, _ = random_task(1, rows=200, features=10)
    plain, compiled = (ART(Amplified(), 0.6, engine=e).fit(X) for e in ("messages", "compiled"))
    assert_array_equal(plain.weights_, compiled.weights_)
