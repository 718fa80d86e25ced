"""A user's own layers, compiled: each line means what it does in Python."""

import math
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from artsim import Network
from artsim.engines import CompileWarning, Runner
from artsim.engines.compiled import kernels, trial
from artsim.foundation import activity, weights
from artsim.layers import InputField, Layer
from artsim.pathways import Copy
from artsim.rules import Fuzzy, total

PROFILE = np.array([0.5, 1.5, 2.5, 3.5])


def halves(v):
    return v[: len(v) // 2], v[len(v) // 2 :]


def first_above(v, bar=0.5):
    for i, value in enumerate(v):
        if value > bar:
            return i
    return -1


class Calculator(Layer):
    """Each line uses another corner of Python or NumPy."""

    size: int = 4
    slots: int = 42
    α: float = 0.9
    β: float = 0.1
    calls = weights(rest=0)
    history = weights("size", "size")
    x = activity("size")
    shifted = activity("size", rest=0.25)
    out = activity("slots")

    @property
    def twice(self):
        return 2 * self.size

    def count(self):
        self.calls += 1
        return self.calls

    def on_input(self, A):
        out, self.x = self.out, A
        left, right = halves(A)
        out[0] = left @ right + np.linalg.norm(A) + A.mean()
        out[1] = A.max() - np.min(A) + np.argmin(A) + 10 * A.argmax()
        out[2] = self.calls + self.count() * 100 + self.calls
        out[3] = first_above(A) + first_above(A, bar=0.9)
        out[4] = 0.2 < A[0] <= 0.6 or not A[1] > 0.5
        out[5] = total(np.where(A > 0.5, A, -A) * PROFILE) + (A > 0.3).sum()
        out[6] = sum(value * value for value in A if value > 0.2)
        out[7] = math.exp(-A[-1]) + math.tanh(A[-2]) + A[0] ** 3 + 7 // 2 + (-7) % 3
        out[8] = max(A[0], A[1], 0.4) if np.any(A > 0.8) else min(left)
        out[9] = np.median(A) + self.twice
        out[10] = self.shifted[3]
        self.shifted = A
        self.shifted[1:] = self.shifted[:-1]
        out[11:15] = self.shifted
        self.x = self.x[::-1]
        out[15:19] = self.x
        steps, value = 0, A[0] + 0.01
        while value < 4:
            value, steps = value * 2, steps + 1
            if steps == 5:
                break
        out[19] = steps
        self.history[self.calls % 4] = A
        self.history[0, 1] += 1
        out[20] = self.history[:, 1].sum() + self.history[-1][2]
        before = self.x + 0
        self.x *= 2
        out[21] = before[0] - self.x[0]
        out[22] = self.count() > 3 and self.count() > 0
        self.x = np.concatenate((self.x[2:], self.x[:2]))
        out[23] = self.x[3]
        index = self.calls
        out[24] = A[index] if index < len(A) else -1
        out[25] = total(A / total(A * A)) + total(np.concatenate((A, [1.0, A[0]])))
        out[26] = self.α - self.β
        v = np.copy(A)
        first = v
        while total(v) > 0.1:
            previous = v
            v = v / 2
        out[27] = first[0] + previous[1] - v[2]
        u, v = first, previous
        u, v = v, u
        out[28] = u[0] - 2 * v[0]
        new = np.copy(A)
        head = new[:-1]
        head += 1
        new[1:] = 2 * new[:-1]
        out[29] = total(new * PROFILE)
        self.x[1:] = 3 * self.x[:-1]
        out[30:34] = self.x
        self.x = np.concatenate((A[:1], self.x[:-1]))
        out[34] = total(self.x * PROFILE)
        self.x = np.concatenate((self.x[:2] + 1, np.abs(self.x[:2])))
        out[35] = total(self.x * PROFILE)
        out[36] = 2**-self.size + 2 ** (10 * self.size) / 1e12
        out[37] = total((A > 0.5) + (PROFILE > 2)) + total((A > 0.5) * (PROFILE > 2))
        out[38:] = A[7] * A if len(A) > 7 else A


def network_of(layer):
    network = Network()
    network.connect(network.add(InputField("F0", Fuzzy(), 2)), network.add(layer), Copy())
    network.expose("out", layer, "out")
    return network


def run(layer, engine):
    X = np.random.default_rng(0).random((30, 2))
    return Runner(network_of(layer), learning=True, engine=engine).run(X, collect=["out"])["out"]


def test_translated_code_means_what_python_does():
    assert_allclose(run(Calculator("c"), "compiled"), run(Calculator("c"), "messages"), rtol=1e-13)


class Summing(Layer):
    size: int = 4
    slots: int = 9
    out = activity("slots")

    def on_input(self, A):
        for slot, length in enumerate((1, 7, 8, 13, 128, 129, 300, 1568, 5000)):
            self.out[slot] = self.summed(A, length)

    def summed(self, A, length):
        v = np.zeros(length)
        for i in range(length):
            v[i] = A[i % 4] / (1 + i % 7)
        return v.sum() + np.mean(v)


def test_numpys_sum_is_reproduced_bit_for_bit():
    assert_array_equal(run(Summing("s"), "compiled"), run(Summing("s"), "messages"))


class Dictionary(Calculator):
    def on_input(self, A):
        self.out[0] = {0: A[0]}[0]


class Unsupported(Calculator):
    def on_input(self, A):
        self.out[0] = A[0]
        self.out[1] = np.einsum("i,i", A, A)


@pytest.mark.parametrize(("layer", "line"), [(Dictionary, 1), (Unsupported, 2)])
def test_code_that_cannot_compile_runs_on_messages_with_one_warning(layer, line):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        results = [run(layer("c"), "compiled") for _ in range(2)]
    assert [warning.category for warning in caught] == [CompileWarning]
    assert f"test_compiler.py, line {layer.on_input.__code__.co_firstlineno + line} " in str(
        caught[0].message
    )
    assert_array_equal(results[1], run(layer("c"), "messages"))


class Quiet(Calculator):
    def on_input(self, A):
        with np.errstate(divide="ignore"):
            level = A[1]
            if A[0] > 0.5:
                level = 1 / A[0]
            for value in A:
                level += value
        self.out[0] = level


class Pairing(Calculator):
    def on_input(self, A):
        self.out[:2] = [a * b for a, b in zip((A[0], A[1]), reversed((A[2], A[3])), strict=True)]
        self.out[2] = max(*(2 * a for a in (A[0], A[1]))) + (A[0] in (a for a in (A[1], A[0])))
        self.out[3:5] = list(i + a for i, a in enumerate((A[0], A[1])))  # noqa: C400


@pytest.mark.parametrize("layer", [Quiet, Pairing])
def test_branches_inside_with_and_iterators_over_tuples_compile(layer):
    with warnings.catch_warnings(action="error", category=CompileWarning):
        assert_array_equal(run(layer("c"), "compiled"), run(layer("c"), "messages"))


def summed_twice(items):
    return sum(items) + sum(items)


def summed_in_a_loop(items):
    result = 0.0
    for _ in range(2):
        result += sum(items)
    return result


def outcome(layer, engine):
    try:
        return run(layer, engine).tolist()
    except Exception as error:
        return repr(error)


@pytest.mark.filterwarnings("ignore::artsim.engines.CompileWarning")
@pytest.mark.parametrize(
    "formula",
    [
        lambda A: summed_twice(a for a in A),
        lambda A: summed_twice(reversed((A[0], A[1]))),
        lambda A: summed_in_a_loop(a for a in (A[0], A[1])),
        lambda A: len(a for a in (A[0], A[1])),
        lambda A: np.all(a > 2 for a in (A[0], A[1])),
        lambda A: np.outer(A, A).sum(axis=2)[0],
        lambda A: len(np.where(A > 0.5, A)),
        lambda A: len(np.split(A, 0)),
        lambda A: np.searchsorted(A, 0.5, side="up"),
    ],
)
def test_a_slip_means_what_it_does_in_python_even_without_the_trial(formula, monkeypatch):
    class Slipping(Calculator):
        def on_input(self, A):
            self.out[0] = formula(A)

    monkeypatch.setattr(trial, "verdict", lambda *_: kernels.AGREES)
    assert outcome(Slipping("c"), "compiled") == outcome(Slipping("c"), "messages")


class Gain:
    def of(self, value):
        return value


def test_a_method_that_comes_to_hide_another_is_not_missed():
    gain = Gain()

    class Middle(Calculator):
        pass

    class Last(Middle):
        def on_input(self, A):
            self.out[0] = gain.of(A[0]) + super().count()

    for owner, name, function in ((Middle, "count", lambda self: -1), (gain, "of", lambda value: -value)):
        before = run(Last("c"), "compiled")
        setattr(owner, name, function)
        assert_array_equal(after := run(Last("c"), "compiled"), run(Last("c"), "messages"))
        assert not np.array_equal(before, after)


class Careless(Calculator):
    mistake: int = 0

    def on_input(self, A):
        if self.mistake == 0:
            self.out = A
        elif self.mistake == 1:
            self.out[0] = A[4]
        else:
            raise ZeroDivisionError("on purpose")


@pytest.mark.filterwarnings("ignore::artsim.engines.CompileWarning")
@pytest.mark.parametrize("engine", ["messages", "compiled"])
@pytest.mark.parametrize(("mistake", "error"), [(1, IndexError), (2, ZeroDivisionError), (0, ValueError)])
def test_a_mistake_raises_as_it_does_in_python(engine, mistake, error):
    with pytest.raises(error):
        run(Careless("c", mistake=mistake), engine)
