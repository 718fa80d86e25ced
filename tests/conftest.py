import gc
from collections import defaultdict

import matplotlib
import pytest

matplotlib.use("Agg")
gc.set_threshold(50_000)  # A worker keeps every program that it has compiled, which makes sweeps slow.


@pytest.fixture(autouse=True)
def auto_engine_starts_afresh(monkeypatch):
    """Otherwise the work of earlier tests would have later ones wait for the compiler."""
    from artsim.engines import choosing

    monkeypatch.setattr(choosing, "_work_on_messages", defaultdict(float))
