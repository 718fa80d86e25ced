"""Every model in the catalogue passes the conformance suite, and the suite catches what it should."""

import itertools

import numpy as np
import pytest
from sklearn.base import is_regressor
from sklearn.utils.estimator_checks import check_estimator

from artsim import conformance, models
from artsim.conformance import CHECKS, Case, ConformanceError, NotApplicable
from artsim.estimators import ModuleEstimator
from artsim.layers import OrientingSubsystem
from artsim.rules import Fuzzy, total

NOT_BINARY = "it feeds values other than 0 and 1, which ART1 must refuse"
ART1_EXCUSES = dict.fromkeys(
    (
        "check_fit_score_takes_y",
        "check_estimators_overwrite_params",
        "check_dont_overwrite_parameters",
        "check_estimators_fit_returns_self",
        "check_readonly_memmap_input",
        "check_n_features_in_after_fitting",
        "check_positive_only_tag_during_fit",
        "check_estimators_dtypes",
        "check_estimator_sparse_tag",
        "check_estimator_sparse_array",
        "check_estimator_sparse_matrix",
        "check_dtype_object",
        "check_pipeline_consistency",
        "check_estimators_nan_inf",
        "check_estimators_pickle",
        "check_f_contiguous_array_estimator",
        "check_clustering",
        "check_estimators_partial_fit_n_features",
        "check_methods_sample_order_invariance",
        "check_methods_subset_invariance",
        "check_fit2d_1sample",
        "check_fit2d_1feature",
        "check_dict_unchanged",
        "check_fit_idempotent",
        "check_fit_check_is_fitted",
        "check_n_features_in",
        "check_fit2d_predict1d",
    ),
    NOT_BINARY,
)


def case_of(name):
    if name == "Voting":
        return Case(models.Voting(models.FuzzyARTMAP(), n_voters=2, random_state=0))
    model = getattr(models, name)()
    if name == "ART1":
        bits = np.random.default_rng(0).random((90, 12)) < 0.4
        return Case(model, bits, excused_by_sklearn=ART1_EXCUSES)
    rows = Case(model).X
    return Case(model, rows, np.sin(4 * rows[:, 0]) + rows[:, 1] if is_regressor(model) else None)


@pytest.mark.parametrize("name", models.__all__)
def test_model_conforms(name, monkeypatch):
    """One test a model, so that only one worker compiles it. In the catalogue, engines agree to the bit."""
    monkeypatch.setattr("artsim.research.conformance.learning.LAST_BITS", 0.0)
    case, failures, skipped = case_of(name), {}, set()
    for check in CHECKS:
        try:
            conformance.run(check, case)
        except NotApplicable:
            skipped.add(check)
        except Exception as error:
            failures[check] = repr(error)
    assert not failures
    assert ("works_inside_artmap" in skipped) != isinstance(case.model, ModuleEstimator)
    if name not in ("ART1", "Voting"):
        assert skipped - {"works_inside_artmap"} == (
            {"chunks_equal_one_epoch"} if name == "BARTMAP" else set()
        )


@pytest.mark.filterwarnings("ignore")
def test_art1_is_excused_only_for_refusing_analog_input():
    results = check_estimator(models.ART1(engine="messages"), on_fail=None, on_skip=None)
    for error in (result["exception"] for result in results if result["status"] == "failed"):
        assert "ART1 takes only 0 and 1" in f"{error} {error.__cause__}"


class Forgetful(OrientingSubsystem):
    def resonate(self):
        self.resonances = getattr(self, "resonances", 0) + 1
        super().resonate()


class Restless(OrientingSubsystem):
    """It counts its predictions where the store cannot undo that, and resets every seventh."""

    def __post_init__(self):
        super().__post_init__()
        self.answers = itertools.count()

    def resonate(self):
        if not self.learning and next(self.answers) % 7 == 0:
            self.send("reset")
        else:
            super().resonate()


class Swapped(models.FuzzyART):
    orienting: type = OrientingSubsystem

    def wire(self, network, features, suffix="", feed="X"):
        return super().wire(network, features, suffix, feed, orienting=self.orienting)


class Underflowing(Fuzzy):
    def choice(self, A, w):
        return np.log(np.prod(np.minimum(A, w) / 10 + 0.001))


class Dicey(Fuzzy):
    def learn(self, A, w):
        return super().learn(A, w) * np.random.default_rng().uniform(0.99, 1)


class Uncompilable(Fuzzy):
    def match(self, A, x, w):
        return {total(x) / total(A)}.pop()


class Gappy(models.FuzzyART):
    def cluster_table(self):
        return 2 * super().cluster_table()


class Rigid(Fuzzy):
    def rescale(self, w, factor, shift):
        raise ValueError("Give bounds.")


class Unsurprised(models.FuzzyART):
    def familiarity(self, X):
        return self.matches(X)


class Undiscerning(Fuzzy):
    def choice(self, A, w):
        return -super().choice(A, w)

    def uncommitted_choice(self, A):
        return -np.inf


@pytest.mark.parametrize(
    ("model", "check", "complaint"),
    [
        (Swapped(orienting=Forgetful), "state_is_declared", "orienting.resonances"),
        (Swapped(orienting=Restless), "prediction_learns_nothing", "depend on the order of the rows"),
        (Underflowing(), "awkward_data_stays_finite", "On 300 columns: divide by zero"),
        (Dicey(), "training_repeats", "differs"),
        (Dicey(), "chunks_equal_one_epoch", "differs"),
        (Dicey(), "survives_saving", "after more training"),
        (Dicey(), "recording_changes_nothing", "differs"),
        (Uncompilable(), "engines_agree", "test_conformance.py"),
        (Rigid(), "range_widens_or_asks_for_bounds", "refused"),
        (Unsurprised(), "familiarity_falls_outside_the_range", "further out"),
        (Gappy(), "answers_are_well_formed", "gaps"),
        (Undiscerning(), "works_inside_artmap", "gets only"),
    ],
)
def test_a_check_catches_its_fault(model, check, complaint):
    with pytest.raises(ConformanceError, match=f"FAILED {check}: .*{complaint}"):
        conformance.check(model, skip=set(CHECKS) - {check})


def test_the_report_accounts_for_every_check():
    slow = ("engines_agree", "passes_scikit_learn")
    report = conformance.check(Fuzzy(beta=0.5), skip=slow)
    assert set(report.passed) == set(CHECKS) - set(slow)
    assert str(report).startswith(f"Fuzzy: {len(CHECKS) - 2} passed, 2 skipped, 0 failed")


def test_misuse_is_named():
    with pytest.raises(TypeError, match=r"such as FuzzyART\(\)"):
        conformance.check(models.FuzzyART)
    with pytest.raises(ValueError, match="No check is named 'engines'"):
        conformance.check(models.FuzzyART(), skip="engines")
    with pytest.raises(ValueError, match="ART1 takes only 0 and 1"):
        conformance.check(models.ART1())
