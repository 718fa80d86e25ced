"""ProbabilityARTMAP, DistributedARTMAP and ARTEMAP, and the relatives that share their reference."""

import numpy as np
import pytest
from reference_rows import kept, spread

import artsim
from artsim import models
from artsim.experiments import Setup
from artsim.models import ARTEMAP, ARTMAPIC, DistributedARTMAP, FuzzyARTMAP, ProbabilityARTMAP
from artsim.research.experiments import noisy_spirals

UNIT = {"bounds": (0, 1), "engine": "messages"}


def noisy_bands(rows, features):
    u = spread(rows, features + 1)
    level = u[:, :features].mean(axis=1) * 2 + 0.5 * u[:, features] - 0.25
    return u[:, :features], (level > [[0.85], [1.15]]).sum(axis=0)


@pytest.mark.parametrize(
    ("name", "run"),
    [*((run.split(",")[0], run) for run in kept("boston_artmap")), ("DefaultARTMAP", "ARTEMAP")],
)
def test_equals_boston_universitys_program(name, run):
    theirs = kept("boston_artmap")[run]
    X, y = noisy_bands(310, theirs["features"])
    model = getattr(models, name)(theirs["rho"], p=theirs["p"], **UNIT).fit(X[:300], y[:300])
    assert model.map_weights_.argmax(axis=1).tolist() == theirs["classes"]
    assert (1 - model.weights_).sum() == pytest.approx(theirs["tau_down_sum"], rel=1e-10)
    bottom_up = model.network_.pathway("bottom-up").weights
    assert (1 - bottom_up).sum() == pytest.approx(theirs["tau_up_sum"], rel=1e-10)
    np.testing.assert_allclose(model.predict_proba(X[300:]), theirs["votes"], atol=1e-10)
    if isinstance(model, ARTMAPIC):
        np.testing.assert_allclose(model.counts_, theirs["counts"], rtol=1e-10)


def test_distributed_learning_needs_its_credit_pathway_to_spare_other_classes():
    def counts(**lesion):
        return DistributedARTMAP(**lesion, **UNIT).fit([[0.0], [1.0], [0.25]], list("aba")).counts_

    assert counts().tolist() == [2, 1]
    assert counts(without="credit") == pytest.approx([1.75, 1.25])


def test_the_account_tells_a_distributed_code_from_a_winner():
    model = DistributedARTMAP(**UNIT).fit([[0.2], [0.8], [0.5]], list("aba"))
    with artsim.record(model) as trace:
        model.partial_fit([[0.3], [0.4]], list("ab"))
    right, wrong = trace.account(sample=0), trace.account(sample=1)
    assert "2 nodes came on together, led by node 0" in right and "credit" in right and " won " not in right
    assert "mismatch" in wrong.splitlines()[1] and "node 0 won" in wrong.splitlines()[2]
    assert "F3" not in wrong and "credit" not in wrong


@pytest.mark.parametrize("kind", [ARTEMAP, DistributedARTMAP])
def test_explain_tells_a_vote_that_goes_against_its_most_active_node(kind):
    model = kind(0.95, **UNIT).fit([[0.3], [0.4], [0.61], [0.7]], list("aabb")).remove_categories([0])
    told = artsim.explain(model, [0.5])
    assert (told.prediction, told.winner.category.prediction) == ("b", "a")
    assert "Answered by a vote of 3 categories, led by category 0" in str(told)


def test_evidence_adds_up_until_it_meets_the_criterion():
    X, y = noisy_bands(260, 2)
    model = ARTEMAP(criterion=1.8, **UNIT).fit(X[:200], y[:200])
    objects = np.array(list("qpr") * 3 + list("stuvw") * 10 + ["a"])
    decisions = model.decide(X[200:], objects)
    assert "".join(decisions.objects) == "qprstuvwa"
    for name, label, decided, views, evidence in zip(*decisions, strict=True):
        sums = model.predict_proba(X[200:][objects == name]).cumsum(axis=0)
        enough = [total.max() >= 1.8 * np.sort(total)[-2] for total in sums]
        assert (decided, views) == (any(enough), enough.index(True) + 1 if any(enough) else len(sums))
        assert evidence == pytest.approx(sums[views - 1]) and label == evidence.argmax()
    assert 0 < decisions.decided.mean() < 1 and decisions.views[decisions.decided].max() > 1
    compiled = model.set_params(engine="compiled").decide(X[200:], objects)
    assert all(map(np.array_equal, compiled, decisions))


def test_a_late_class_takes_part_in_a_decision():
    model = ARTEMAP(bounds=(0, 1), engine="compiled").fit([[0.1], [0.9]], ["a", "c"])
    assert model.decide([[0.5], [0.6]]).decided.tolist() == [False]
    with artsim.record(model.partial_fit([[0.5]], ["b"])) as trace:
        assert model.decide([[0.3], [0.5], [0.9]]).classes.tolist() == ["b"]
    assert len(trace) == 2 and "not enough" in trace.account(sample=0)
    assert model.decide([[0.3], [0.5], [0.9]]).views.tolist() == [2]
    with pytest.raises(ValueError, match="2 rows, but objects has 1"):
        model.decide([[0.3], [0.5]], [7])


@pytest.mark.parametrize(
    ("features", "rate"),
    [
        (2, lambda x: np.full(len(x), 0.3)),
        (2, lambda x: np.where(x < 0.5, 0.2, 0.8)),
        (2, lambda x: x),
        (4, lambda x: x),
    ],
)
def test_default_probabilities_are_near_the_true_rates(features, rate):
    random = np.random.default_rng(0)
    X = random.random((22_000, features))
    model = ProbabilityARTMAP().fit(X[2000:], random.random(20_000) < rate(X[2000:, 0]))
    assert np.abs(model.predict_proba(X[:2000])[:, 1] - rate(X[:2000, 0])).mean() < 0.05


def test_attention_goes_to_the_features_that_matter_and_sharpens_the_rates():
    random = np.random.default_rng(0)
    X = random.random((11_000, 8))
    rates = 0.1 + 0.8 * X[:, 2] * X[:, 5]
    y = random.random(len(X)) < rates

    def learned(**lesion):
        model = ProbabilityARTMAP(**lesion).fit(X[1000:], y[1000:])
        return model.network_["F1a"].attention, np.abs(
            model.predict_proba(X[:1000])[:, 1] - rates[:1000]
        ).mean()

    (attention, error), (even, blind_error) = learned(), learned(without="attention")
    assert attention[[2, 5]].sum() > 0.7 and even == pytest.approx(np.full(8, 1 / 8))
    assert error < 0.05 < blind_error


def test_choice_weighs_each_feature_by_its_attention():
    X, y = noisy_bands(80, 3)
    model = ProbabilityARTMAP(**UNIT).fit(X, y)
    g, w, A = np.tile(model.network_["F1a"].attention, 2), model.weights_, np.r_[X[0], 1 - X[0]]
    assert g.std() > 0.01
    assert model.activations(X[:1], "F2a", "T")[0] == pytest.approx(np.minimum(A, w) @ g / (0.25 + w @ g))


def test_a_pooled_answer_is_the_mean_of_the_rates_that_f2_shows():
    X, y = spread(150, 2)[:, :1], spread(150, 2)[:, 1] < 0.3
    model = ProbabilityARTMAP(**UNIT).fit(X, y)
    code = model.activations(X[:5], "F2a")
    assert (np.count_nonzero(code, axis=1) > 1).all() and code.sum(axis=1) == pytest.approx(1)
    np.testing.assert_allclose(model.predict_proba(X[:5]), code @ model.map_weights_)
    assert f"the best {np.count_nonzero(code[0])} nodes pool" in str(artsim.explain(model, X[0]))


def test_rows_that_contradict_each_other_give_rates():
    random, rates = np.random.default_rng(0), np.array([0.1, 0.7, 0.4])
    X = random.integers(3, size=(20_000, 1))
    model = ProbabilityARTMAP().fit(X, random.random(len(X)) < rates[X[:, 0]])
    assert model.predict_proba([[0], [1], [2]])[:, 1] == pytest.approx(rates, abs=0.03)


def test_slow_learning_follows_the_papers_equation_until_a_surprise():
    model = ProbabilityARTMAP(max_categories=None, beta_ab=0.5, rho_ab=0.2, averaging=False, beta=1, **UNIT)
    model.fit([[0.4], [0.6], [0.5]], list("aab"))
    assert model.map_weights_.tolist() == [[0.5, 0.625]]
    assert model.partial_fit([[0.5]] * 2, list("aa")).map_weights_.tolist() == [[0.875, 0.15625]]
    assert model.partial_fit([[0.5]], ["b"]).n_categories_ == 2


def test_map_vigilance_drops_when_f2_is_full():
    model = ProbabilityARTMAP(max_categories=2, **UNIT)
    with artsim.record(model) as trace:
        model.fit([[0.1], [0.3], [0.28]], list("aba"))
    assert "< ρ_ab 1, mismatch" in trace.account(sample=1) and "≥ ρ_ab 0, agrees" in trace.account(sample=2)
    assert model.map_weights_.tolist() == [[1, 0], [0.5, 0.5]]


def test_the_noisy_spirals_are_recovered():
    result = noisy_spirals.run(Setup(runs=3))
    paper, _, _, bayes = result.records()
    assert paper["Categories"] == 75 and 0.75 < paper["Orders averaged"] < bayes["Orders averaged"]
    assert len(result.draw().axes) == 4


@pytest.mark.parametrize(("engine", "rows", "beta_ab"), [("messages", 1500, 0.99), ("compiled", 50_000, 0.3)])
def test_fuzzy_artmaps_slow_map_weights_never_underflow(engine, rows, beta_ab):
    y = np.arange(rows) % 3 > 0
    model = FuzzyARTMAP(beta_ab=beta_ab, rho_ab=0, bounds=(0, 1), engine=engine).fit(np.ones((rows, 1)), y)
    assert model.predict_proba([[1.0]])[0] == pytest.approx([0, 1])
