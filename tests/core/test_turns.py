"""Two threads that take turns at the rows of training leave what one thread leaves."""

import multiprocessing
import time
from concurrent.futures import Future
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

from artsim.core.network.arrays import lasting_state
from artsim.engines import Runner
from artsim.engines.compiled import partner, session
from artsim.engines.compiled.runtime import turns
from artsim.foundation import tally
from artsim.layers import CategoryField
from artsim.models import FuzzyART, FuzzyARTMAP, HypersphereARTMAP

pytestmark = pytest.mark.filterwarnings("error::artsim.engines.CompileWarning")


@pytest.fixture
def rounds(monkeypatch):
    """Has turns begin at the least excuse, however busy the machine. Lists how many rounds each run took."""
    counts, take_turns = [], partner.Partner._take_turns

    def counted(self, leads):
        board, before = self._board, self._board[turns.ROUND]
        while leads and board[turns.ANSWER] <= 0 and not self._thread.done():
            time.sleep(0)
        fault = take_turns(self, leads)
        counts.append(leads * (board[turns.ROUND] - before))
        return fault

    monkeypatch.setattr(partner.Partner, "_take_turns", counted)
    # A partner that shares its core must not leave before the leader has had the core back.
    monkeypatch.setattr(turns, "LONG_WAIT", 1 << 23)
    monkeypatch.setattr(partner, "_kernel", cache(partner._kernel.__wrapped__))
    monkeypatch.setattr(session, "FEWEST_ROWS", 2)
    for name, value in {"LULL": 2, "FIRST_SPAN": 4, "SPAN": 101, "REST": 0}.items():
        monkeypatch.setattr(partner, name, value)
    return counts


def repeating(rows, features, distinct, seed=0):
    """New rows keep coming, but ever more rarely."""
    random = np.random.default_rng(seed)
    X, y = random.random((distinct, features)), random.integers(3, size=distinct)
    picks = (distinct * random.random(rows) ** 3).astype(int)
    return X[picks], y[picks]


def outcome(network, engine, n_jobs, *tables):
    runner = Runner(network, learning=True, engine=engine)
    runner.n_jobs = n_jobs
    return runner.run(*tables, collect=["learned", "match"]) | lasting_state(network.plan())


@pytest.mark.parametrize(
    ("model", "features", "code"),
    [
        (FuzzyARTMAP(0.9), 2, np.asarray),
        (FuzzyARTMAP(0.6), 13, np.asarray),
        (FuzzyARTMAP(0.5), 70, np.round),
        (FuzzyARTMAP(0.9), 28, np.asarray),
        (FuzzyARTMAP(0.9), 150, np.asarray),
        (HypersphereARTMAP(0.95), 3, np.asarray),
    ],
    ids=["index", "bounds", "bits", "blocks", "helpers", "lanes"],
)
def test_turns_change_no_weight_and_no_output(rounds, model, features, code):
    X, y = repeating(6000, features, 700)
    X, y = code(X), y[:, None]
    one, two = (outcome(model.wiring(features, 3), "compiled", n_jobs, X, y) for n_jobs in (1, 2))
    assert_equal(two, one)
    assert sum(rounds) > 0


class Keeping(CategoryField):
    """Its numbers change in rows that change no array, and depend on the clock."""

    rare_rows = tally(rest=0)
    phase = tally()
    odd = tally(rest=False)

    def present(self):
        if self.size.clock % 37 == 0:
            self.rare_rows += self.size.clock
            self.odd = not self.odd
        if self.size.clock % 53 == 0:
            self.phase = -self.phase  # Only the sign of a zero.


class Counting(CategoryField):
    seen = tally(rest=0)

    def present(self):
        self.seen += 1


class Impatient(CategoryField):
    """Row 41 would fail if it were presented before row 40, and so on."""

    due = tally(rest=40)

    def present(self):
        if self.size.clock > self.due:
            raise ValueError("Too late.")
        if self.size.clock == self.due and self.due < 800:
            self.due += 40


def wired_with(field):
    class Variant(FuzzyART):
        def wire(self, network, features):
            super().wire(network, features, f2=field)

    return Variant(0.7).wiring(features=2)


@pytest.mark.parametrize("field", [Keeping, Counting, Impatient])
def test_a_variants_own_numbers_are_those_of_the_message_engine(rounds, field):
    X, _ = repeating(800, 2, 12)
    assert_equal(outcome(wired_with(field), "compiled", 2, X), outcome(wired_with(field), "messages", 1, X))
    assert sum(rounds) > 0


def test_an_error_comes_from_the_row_that_has_it(rounds):
    X, _ = repeating(1000, 2, 12)
    networks = wired_with(Impatient), wired_with(Impatient)
    for network, engine in zip(networks, ("compiled", "messages"), strict=True):
        with pytest.raises(ValueError, match="Too late"):
            outcome(network, engine, 2, X)
        assert network.rows_presented == 800
    assert_equal(*(lasting_state(network.plan()) for network in networks))
    assert sum(rounds) > 0


def test_a_long_job_takes_turns_only_if_it_may_have_two_threads():
    X, y = repeating(50_000, 2, 30)
    one, two = (FuzzyARTMAP(n_jobs=n_jobs).fit(X, y) for n_jobs in (1, 2))
    assert_array_equal(one.weights_, two.weights_)
    assert [bool(partner.partner_of(m.network_.plan())._thread) for m in (one, two)] == [False, True]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_does_not_wait_for_its_parents_thread():
    X, y = repeating(50_000, 2, 30)
    model = FuzzyARTMAP(n_jobs=2).fit(X, y)
    parents = partner.partner_of(model.network_.plan())
    parents._thread.result()
    parents._board[turns.ANSWER] = parents._board[turns.ROUND]  # As when the thread has not yet left.
    parents._thread, parents._rests_until = Future(), 0
    child = multiprocessing.get_context("fork").Process(target=model.partial_fit, args=(X, y))
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0
