"""Times FuzzyARTMAP's training on two threads beside one, in the first epoch and in the sixth."""

import time
import warnings

import numpy as np
import workloads

from artsim.models import FuzzyARTMAP

EPOCHS, PAIRS = 6, 15


def epoch_times(work, n_jobs):
    model = FuzzyARTMAP(work.rho, work.alpha, bounds=(0, 1), engine="compiled", n_jobs=n_jobs)
    classes = np.unique(work.y)
    moments = [time.perf_counter()]
    for _ in range(EPOCHS):
        model.partial_fit(work.X, work.y, classes=classes)
        moments.append(time.perf_counter())
    return np.diff(moments)


def main():
    warnings.simplefilter("ignore")
    print("| Workload | First epoch | Sixth epoch |\n|---|--:|--:|")
    for work in workloads.standard():
        gains = np.median([epoch_times(work, 1) / epoch_times(work, 2) for _ in range(PAIRS)], axis=0)
        print(f"| {work.name} | {gains[0]:.1f}× | {gains[-1]:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
