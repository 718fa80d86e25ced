"""The mean error of ProbabilityARTMAP's probabilities, on streams that its defaults were not chosen on.

python tests/benchmarks/probabilities.py

The nearest neighbours get whichever k turns out best, which no learner could know.
"""

import numpy as np
from scipy.special import expit, softmax
from sklearn.neighbors import KNeighborsClassifier

from artsim.models import ProbabilityARTMAP

ROWS, PROBES = 50_000, 500


def two(rate):
    return np.column_stack((1 - rate, rate))


STREAMS = {
    "Five steps": (1, lambda X: two(np.array([0.1, 0.6, 0.3, 0.9, 0.5])[(5 * X[:, 0]).astype(int)])),
    "A disc, 0.85 inside and 0.1 outside": (2, lambda X: two(0.1 + 0.75 * (np.hypot(*(X - 0.5).T) < 0.35))),
    "Four classes, one to a corner": (
        2,
        lambda X: softmax(4 * X @ [[0, 1, 0, 1], [0, 0, 1, 1]] - [0, 2, 2, 4], 1),
    ),
    "A rare class, 4% of the rows": (3, lambda X: two(expit(3 * X.sum(axis=1) - 8.5))),
    "A slanting cliff, from 0.15 to 0.85": (3, lambda X: two(np.where(X.sum(axis=1) < 1.5, 0.15, 0.85))),
    "A ridge": (4, lambda X: two(0.1 + 0.8 * np.exp(-8 * (X[:, 0] - X[:, 1]) ** 2))),
    "A step on one feature of four": (4, lambda X: two(np.where(X[:, 2] < 0.3, 0.75, 0.25))),
    "Five classes, smooth": (5, lambda X: softmax(3 * X, 1)),
    "A slope on two features of eight": (8, lambda X: two((X[:, 0] + X[:, 1]) / 2)),
    "A saddle on two features of twelve": (12, lambda X: two(0.5 + 1.6 * (X[:, 3] - 0.5) * (X[:, 7] - 0.5))),
}


def main():
    for name, (features, rates) in STREAMS.items():
        random = np.random.default_rng(7)
        X, probes = random.random((ROWS, features)), random.random((PROBES, features))
        y = (random.random((ROWS, 1)) > rates(X).cumsum(axis=1)).sum(axis=1)
        models = [ProbabilityARTMAP(), ProbabilityARTMAP(max_categories=100, pooling=False)]
        models += [KNeighborsClassifier(k) for k in (50, 100, 200, 400, 800, 1600)]
        ours, alone, *near = (
            np.abs(m.fit(X, y).predict_proba(probes) - rates(probes)).mean() for m in models
        )
        print(f"| {name} | {features} | {ours:.3f} | {alone:.3f} | {min(near):.3f} |", flush=True)


if __name__ == "__main__":
    main()
