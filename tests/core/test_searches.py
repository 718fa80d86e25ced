"""The quick searches find the winner that a plain ranking of every category finds."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from artsim.engines import Runner
from artsim.engines.compiled.machine.code import processor
from artsim.models import ART, FuzzyART, FuzzyARTMAP
from artsim.rules import Fuzzy, total


def in_order(table):
    return np.cumsum(table, axis=-1)[..., -1]


def ranked(rule, A, W):
    overlap, size = in_order(np.minimum(A, W)), in_order(W)
    return np.argsort(-rule(overlap, size, in_order(A)), kind="stable"), overlap / in_order(A)


def plain_artmap(X, y, choice, baseline, epsilon=1e-10, beta=1.0):
    """Fuzzy ARTMAP as its equations have it. With one class it is Fuzzy ART."""
    W, classes = np.empty((len(X), 2 * X.shape[1])), []
    for A, label in zip(np.hstack((X, 1 - X)), y, strict=True):
        rho, (order, match) = baseline, ranked(choice, A, W[: len(classes)])
        for j in order[match[order] >= baseline]:
            if match[j] >= rho and classes[j] == label:
                x = np.minimum(A, W[j])
                W[j] = np.clip(beta * x + (1 - beta) * W[j], x, W[j])
                break
            if match[j] >= rho:
                if (W[j] == A).all():
                    break
                rho = min(match[j] + epsilon, 1.0)
        else:
            W[len(classes)] = A
            classes.append(label)
    return W[: len(classes)]


def weber(alpha):
    return lambda overlap, size, _: overlap / (alpha + size)


def table(kind, rows, features, seed=0):
    X = np.random.default_rng(seed).random((rows, features))
    return {
        "even": X,
        "on a lattice": np.round(4 * X) / 4,
        "bytes": np.round(255 * X) / 255,
        "closer than a byte": 0.5 + X / 500,
        "skewed": X**6,
        "smooth": (smooth := X[:, np.arange(features) * min(features, 6) // features]),
        "smooth on a lattice": np.round(3 * smooth) / 3,
        "smooth within a few bytes": 0.5 + smooth / 30 + X / 300,
        "smooth at first": np.where(np.arange(rows)[:, None] < 0.6 * rows, smooth, X),
        "binary": np.round(X),
        "binary at first": np.where(np.arange(rows)[:, None] < 0.8 * rows, np.round(X), X),
    }[kind]


def check_artmap(X, rho, alpha, beta=1.0, n_jobs=None):
    y = np.random.default_rng(1).integers(3, size=len(X))
    settings = {"epsilon": 1e-10, "uncommitted_competes": False, "bounds": (0, 1), "engine": "compiled"}
    model = FuzzyARTMAP(rho, alpha, beta, n_jobs=n_jobs, **settings).fit(X, y)
    W = plain_artmap(X, y, weber(alpha), rho, beta=beta)
    assert_array_equal(model.weights_, W)
    probes = np.vstack((X[:100], np.random.default_rng(2).permuted(X[:300], axis=0)))
    winners = [ranked(weber(alpha), A, W)[0][0] for A in np.hstack((probes, 1 - probes))]
    assert_array_equal(model.categories(probes), winners)
    return model


@pytest.mark.parametrize("kind", ["even", "on a lattice", "bytes", "closer than a byte", "skewed"])
@pytest.mark.parametrize(("rho", "alpha"), [(0, 1e-9), (0.7, 0.001), (0.75, 10)])
def test_bounds_miss_no_winner(kind, rho, alpha):
    model = check_artmap(table(kind, 500, 9), rho, alpha)
    assert "bounds" in Runner(model.network_, True, "compiled").shortcuts(["learned"])


@pytest.mark.parametrize(
    ("kind", "features", "rho", "beta"),
    [
        ("even", 40, 0.6, 1),
        ("bytes", 300, 0.55, 0.5),
        ("binary", 300, 0.5, 1),
        ("binary at first", 300, 0.5, 1),
    ],
)
def test_distances_found_ahead_follow_the_changing_weights(kind, features, rho, beta):
    model = check_artmap(table(kind, 1100, features), rho, 0.01, beta)
    assert model.n_categories_ > 420
    assert "blocks" in Runner(model.network_, True, "compiled").shortcuts(["learned"])


@pytest.mark.parametrize(
    ("kind", "rho", "beta"),
    [
        ("smooth", 0.85, 0.5),
        ("smooth on a lattice", 0.8, 1),
        ("smooth within a few bytes", 0.993, 1),
        ("smooth at first", 0.85, 1),
    ],
)
def test_pools_miss_no_winner(kind, rho, beta):
    model = check_artmap(table(kind, 300, 1303), rho, 0.01, beta, n_jobs=1)
    assert model.n_categories_ > 130  # Fewer than 100 are never pooled.
    assert "pools" in Runner(model.network_, True, "compiled").shortcuts(["learned"])


@pytest.mark.parametrize("kind", ["even", "bytes", "closer than a byte", "binary at first"])
@pytest.mark.parametrize(("features", "rho", "beta"), [(24, 0, 1), (37, 0.6, 0.5)])
def test_noted_sums_are_those_of_the_equations(kind, features, rho, beta):
    model = check_artmap(table(kind, 300, features), rho, 0.01, beta)
    assert "sums" in Runner(model.network_, True, "compiled").shortcuts(["learned"])


class Leaky(Fuzzy):
    """It adds up a vector that differs from a noted one only in a few elements, and its weights show it."""

    def learn(self, A, w):
        x = np.minimum(A, w)
        return x * (total(np.where(x == A[-1], 0.0, x)) / total(x))


def test_a_sum_is_not_taken_from_a_vector_that_is_only_nearly_the_same():
    X = table("even", 200, 27)
    ours, plain = (ART(Leaky(), 0.6, bounds=(0, 1), engine=e).fit(X) for e in ("compiled", "messages"))
    assert "sums" in Runner(ours.network_, True, "compiled").shortcuts(["learned"])
    assert_array_equal(ours.weights_, plain.weights_)


class ByRatio(Fuzzy):
    """Its slope depends on the input, and its terms nearly cancel."""

    def choice(self, A, w):
        overlap = total(np.minimum(A, w))
        return 1e6 - (total(w) - 3 * overlap / total(A) + 2 * overlap / total(A)) * 1e-3


class Falling(Fuzzy):
    def choice(self, A, w):
        return (self.alpha - 1) * total(np.minimum(A, w))


@pytest.mark.parametrize(
    ("rule", "choice"),
    [
        (ByRatio(), lambda overlap, size, A: 1e6 - (size - 3 * overlap / A + 2 * overlap / A) * 1e-3),
        (Falling(alpha=0.5), lambda overlap, *_: -0.5 * overlap),
    ],
)
@pytest.mark.parametrize(("features", "rho"), [(2, 0.97), (13, 0.65)])
def test_a_choice_of_ones_own_is_searched_rightly(rule, choice, features, rho):
    X = table("even", 2500 if features == 2 else 500, features)
    model = ART(rule, rho, uncommitted_competes=False, bounds=(0, 1), engine="compiled").fit(X)
    assert_array_equal(model.weights_, plain_artmap(X, np.zeros(len(X)), choice, rho))


@pytest.mark.parametrize("kind", ["even", "on a lattice", "bytes", "closer than a byte", "skewed"])
@pytest.mark.parametrize(
    ("features", "rho", "alpha"), [(1, 0, 0.001), (2, 0, 1e-9), (2, 0.95, 0.01), (4, 0, 1)]
)
def test_the_index_misses_no_winner(kind, features, rho, alpha):
    model = check_artmap(table(kind, 1500, features), rho, alpha)
    assert "index" in Runner(model.network_, True, "compiled").shortcuts(["learned"])


@pytest.mark.parametrize(
    ("kind", "features", "rho"), [("even", 100, 0.62), ("binary at first", 600, 0.52), ("smooth", 600, 0.93)]
)
def test_threads_change_no_weight(kind, features, rho):
    X = table(kind, 3000, features)
    one, four = (FuzzyART(rho, engine="compiled", n_jobs=n_jobs).fit(X) for n_jobs in (1, 4))
    assert 1300 < one.n_categories_ < len(X)
    assert_array_equal(one.weights_, four.weights_)
    assert_array_equal(one.labels_, four.labels_)


def test_the_index_forgets_a_point_that_has_grown_into_a_large_box():
    model = FuzzyARTMAP(uncommitted_competes=False, bounds=(0, 1), engine="compiled", n_jobs=1)
    corners = 0.41 + 0.005 * np.indices((11, 11)).reshape(2, -1).T
    point, labels = [[0.4639, 0.4639]], np.arange(1, 122).repeat(2)
    model.fit(np.vstack((np.stack((corners, corners + 0.004), 1).reshape(-1, 2), point)), [*labels, 0])
    assert (model.predict(point * 1000) == 0).all()
    model.partial_fit([[1, 1]], [0])
    assert model.n_categories_ == 122
    assert model.predict(point) == 121  # The smallest box that holds it.


@pytest.mark.parametrize(("name", "features"), [("generic", ""), ("haswell", "+avx,+avx2,+fma,+bmi,+bmi2")])
def test_code_for_an_older_processor_finds_the_same_winners(name, features):
    """A processor with AVX-512 would else never run the code that stands in for its masks."""
    if not set(features.split(",")) <= {"", *processor()[1].split(",")}:
        pytest.skip("this processor cannot run such code")
    cases = (
        "test_the_index_misses_no_winner[2-0.95-0.01-on a lattice]",
        "test_bounds_miss_no_winner[0.7-0.001-bytes]",
        "test_pools_miss_no_winner[smooth-0.85-0.5]",
    )
    command = [sys.executable, "-m", "pytest", "-q", *(f"{__file__}::{case}" for case in cases)]
    limits = {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features}
    run = subprocess.run(command, env=os.environ | limits, capture_output=True, text=True)
    assert "3 passed" in run.stdout, run.stdout
