"""The model under test, with the data that the checks give it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone, is_classifier, is_regressor

from artsim.core.network.arrays import lasting_state
from artsim.estimators import ART, NetworkEstimator, UnlearnedWarning
from artsim.foundation import Array
from artsim.rules import Rule

ROWS, FEATURES, CLASSES = 90, 5, 3


class ConformanceError(AssertionError):
    """A model failed a check."""


class NotApplicable(Exception):
    """A check has nothing to say about this kind of model."""


def require(condition: Any, complaint: str) -> None:
    if not condition:
        raise ConformanceError(complaint)


class Case:
    """A model under test, with the data that the checks give it. It never changes the model.

    `model` is an estimator, or a rule to wrap in `ART`. Without `X`, the rows are three overlapping blobs.
    Without `y`, three groups of rows make the targets. `excused_by_sklearn` gives the reason for each of
    scikit-learn's checks that the model cannot pass. Use a case with `run`, to have one test for each check.

    Example:
        >>> from artsim import conformance
        >>> from artsim.models import FuzzyART
        >>> case = conformance.Case(FuzzyART(), [[row, row % 3] for row in range(10)])
        >>> conformance.run("training_repeats", case)  # A failure would raise a ConformanceError.
    """

    def __init__(
        self,
        model: Any,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        excused_by_sklearn: dict[str, str] | None = None,
    ) -> None:
        if isinstance(model, type) or not hasattr(model, "get_params"):
            raise TypeError(f"Give an estimator or a rule, such as FuzzyART(), but not {model!r}.")
        self.model = ART(model) if isinstance(model, Rule) else model
        self.exempt: dict[str, str] = getattr(model, "exempt_from", {})
        """The reason for each check, ours or scikit-learn's, that the model says does not apply to it."""
        self.excused_by_sklearn = self.exempt | (excused_by_sklearn or {})
        rows = _blobs() if X is None else np.asarray(X, dtype=float)
        if rows.ndim != 2 or len(rows) < 10:
            raise ValueError(f"X must be a table of at least 10 rows, but has shape {rows.shape}.")
        self.groups: Array = np.linalg.norm(rows[:, None] - rows[:CLASSES], axis=2).argmin(axis=1)
        """For each row, which of the first three is nearest."""
        self.X: Array = rows
        self.y: Array = self.groups if y is None else np.asarray(y)
        if len(self.y) != len(rows):
            raise ValueError(f"X has {len(rows)} rows, but y has {len(self.y)}.")

    @property
    def supervised(self) -> bool:
        return bool(is_classifier(self.model) or is_regressor(self.model))

    def need_network(self) -> None:
        if not isinstance(self.model, NetworkEstimator):
            raise NotApplicable("the model is not one network")

    def new(self, engine: str = "messages", **parameters: Any) -> Any:
        """An untrained copy, with these values for its own parameters and those of the models inside it."""
        model, wanted = clone(self.model), {"engine": engine, **parameters}
        names = {name: name.rpartition("__")[2] for name in model.get_params()}
        return model.set_params(**{name: wanted[last] for name, last in names.items() if last in wanted})

    @cached_property
    def trained(self) -> Any:
        """A copy that has learned X on the message engine. Checks share it, and so must not train it."""
        return self.new().fit(self.X, self.y)

    @cached_property
    def _seen_in_trained(self) -> dict[str, Any]:
        return self.observe(self.trained)

    def require_same(self, one: Any, other: Any, complaint: str, tolerance: float = 0.0) -> None:
        """The two models must have learned the same, and give the same answers."""
        is_shared = one is vars(self).get("trained")  # Asking for `trained` would train it.
        first = self._seen_in_trained if is_shared else self.observe(one)
        second = self.observe(other)
        for name, value in first.items():
            require(same(value, second.get(name), tolerance), f"{complaint}: {name} differs.")

    def observe(self, model: Any) -> dict[str, Any]:
        """All that a model has learned, and its answers."""
        answers = ("predict", "predict_proba", "categories", "familiarity")
        return learned_by(model) | {
            f"{name}(X)": getattr(model, name)(self.X) for name in answers if hasattr(model, name)
        }


def learned_by(model: Any) -> dict[str, Any]:
    return lasting_state(model.network_.plan()) if isinstance(model, NetworkEstimator) else {}


def same(one: Any, other: Any, tolerance: float = 0.0) -> bool:
    one, other = np.asarray(one), np.asarray(other)
    if one.shape != other.shape or one.dtype.kind != "f":
        return np.array_equal(one, other)
    return np.allclose(one, other, rtol=tolerance, atol=tolerance, equal_nan=True)


@contextmanager
def strict_arithmetic() -> Iterator[None]:
    """NumPy's warnings of NaN, overflow and division by zero become errors. Unlearned rows are no fault."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        warnings.simplefilter("ignore", UnlearnedWarning)
        yield


def _blobs() -> Array:
    random = np.random.default_rng(0)
    centres = random.uniform(0.2, 0.8, (CLASSES, FEATURES))
    rows = centres[np.arange(ROWS) % CLASSES] + random.normal(0, 0.12, (ROWS, FEATURES))
    rows[-5:] = rows[10:15]  # Repeated rows bring ties.
    return rows.clip(0, 1)
