"""A loaded trace does all that the live one does, and a bad file is refused."""

import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from own_networks import NETWORKS, module, recorded, relay
from storage.write_fixtures import FOLDER, example

import artsim
from artsim import models, viz
from artsim.layers import Layer
from artsim.learning.storage import tapes
from artsim.rules import Fuzzy
from artsim.scenes.data import circle_in_the_square
from artsim.storage import ClassNeeded
from artsim.viz.story import Story

pytestmark = pytest.mark.filterwarnings("ignore::artsim.estimators.UnlearnedWarning")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.artsim"


def trained(model, X, y=None, **options):
    with artsim.record(model, **options) as trace:
        model.fit(X, y).predict(X[:2])
    return trace


def small():
    return trained(models.FuzzyARTMAP(engine="messages"), [[0.0], [1.0], [0.4]], list("aab"))


def readings(trace):
    wiring = trace.context.wiring
    kept = [layer for layer in wiring.layers if trace.layers is None or layer.name in trace.layers]
    return {
        "head": (repr(trace), trace.samples, trace.presented, trace.account()),
        "search": [(trace.candidates(name), trace.lessons(name)) for name in wiring.category_layers],
        "activations": [trace.activations(x.name, state=state) for x in kept for state in x.activities],
        "weights": [trace.all_weights(sample, step) for sample in trace.samples for step in (0, None)],
        "messages": trace.messages(),
        "map field": [trace.map_field(layer=layer.name) for layer in kept if layer.role == "map"],
        "courses": [(p.course.time, p.course.series, p.course.events) for p in trace if p.course],
        "page": viz.explorer_html(trace),
    }


def assert_survives(trace, path, classes=()):
    artsim.save(trace, path)
    loaded = artsim.load(path, classes)
    np.testing.assert_equal(readings(loaded), readings(trace))
    return loaded


@pytest.mark.parametrize("name", sorted({*models.__all__, *models.AGENTS} - {"Voting"}))
def test_every_model(name, path):
    model, X, y = example(name)
    if not hasattr(model, "observer"):
        pytest.skip("it holds several networks")
    rows = 3 if name == "ART2" else 12
    assert_survives(trained(model, X[:rows], None if y is None else y[:rows]), path)


@pytest.mark.parametrize("name", NETWORKS)
def test_a_users_layers_and_pathways_need_no_class(name, path):
    assert_survives(recorded(NETWORKS[name](), [[0.125], [1.0], [0.25]], [[0.5]]), path)


def test_a_continuous_run_and_its_plots(path):
    model = models.FuzzyARTMAP(bounds=(0, 1), uncommitted_competes=False, engine="continuous")
    live = trained(model, [[0.25], [0.75], [0.5]], [0, 0, 1], samples=[2, 3])
    loaded = assert_survives(live, path)
    assert loaded.to_frame("F1a").equals(live.to_frame("F1a"))
    assert loaded.course(2).spans("reset") == live.course(2).spans("reset") != []
    for plot in (viz.plot_time_course, viz.plot_search, viz.plot_categories, viz.plot_growth):
        assert pixels(plot(loaded)) == pixels(plot(live))


def pixels(ax):
    import matplotlib.pyplot as plt

    ax.figure.savefig(file := io.BytesIO(), format="raw", dpi=30)
    plt.close(ax.figure)
    return file.getvalue()


def test_refits_wider_ranges_late_classes_and_few_layers(path):
    model = models.FuzzyARTMAP(engine="messages")
    with artsim.record(model, samples=[0, 1, 3, 4, 5, 6], layers="F1a") as trace:
        model.partial_fit([[1, 1], [2, 2], [5, 5]], ["β", "β", "</script>"]).partial_fit([[9, 9]], ["A"])
        model.set_params(rho=0.9).fit([[0, 3], [3, 0]], ["A", "β"]).predict([[1, 1]])
    loaded = assert_survives(trace, path)
    assert loaded[0].context is loaded[1].context is not loaded[3].context
    artsim.save(loaded, again := path.with_name("again"))
    np.testing.assert_equal(readings(artsim.load(again)), readings(trace))


def test_an_empty_trace(path):
    artsim.save(trained(models.FuzzyART(engine="messages"), [[0.0], [1.0]], samples=[]), path)
    assert (len(loaded := artsim.load(path)), loaded.presented) == (0, 4)


class Frozen(Fuzzy):
    def learn(self, A, w):
        return w


def test_a_users_rule_is_needed_only_for_pictures(path):
    trace = trained(models.ART(Frozen(), rho=0.5, engine="messages"), [[0.0], [1.0], [0.25]])
    assert_survives(trace, path, [Frozen])
    assert "takes the lesson, but its weights stay" in viz.explorer_html(trace)
    bare = artsim.load(path)
    assert (bare.account(), bare.weights().tolist()) == (trace.account(), trace.weights().tolist())
    with pytest.raises(ClassNeeded, match=r"classes=\[Frozen\]"):
        viz.explorer_html(bare)


def gossip(payload):
    class Gossip(Layer):
        sends = ("news",)

        def on_input(self, A):
            self.send("news", *payload)

    network = module()
    network.connect("F0", network.add(Gossip("gossip")), relay("tap", pattern="input"))
    network.connect(
        "gossip", network.add(type("Ear", (Layer,), {"takes": ("news",)})("ear")), relay("talk", news="news")
    )
    return recorded(network, [[0.5]])


def test_a_message_may_carry_any_plain_value(path):
    payload = (
        "text",
        None,
        2**70,
        np.float32(0.5),
        {"a": [1, 2.5]},
        np.eye(2, dtype=np.int8),
        np.array(["x"]),
    )
    artsim.save(gossip(payload), path)
    (news,) = (e.message for e in artsim.load(path)[0].events if e.message and e.message.kind == "news")
    np.testing.assert_equal(news.payload, payload)
    assert news.payload[5].dtype == np.int8


def test_what_cannot_be_stored_is_named_and_the_old_file_is_kept(path):
    path.write_text("older")
    with pytest.raises(ValueError, match="holds a function, which cannot be stored without its code"):
        artsim.save(gossip((lambda: 0,)), path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["older"]


def test_a_long_trace_takes_a_few_members_and_little_room(path):
    trace = trained(models.FuzzyARTMAP(engine="messages"), *circle_in_the_square(300))
    artsim.save(trace, path)
    with zipfile.ZipFile(path) as archive:
        assert len(archive.namelist()) < 10
        assert archive.getinfo("trace.json").file_size < 40_000
    assert path.stat().st_size < trace.nbytes / 20
    assert artsim.load(path).candidates() == trace.candidates()


def test_a_fresh_process_finds_the_rules_of_the_catalogue(path):
    artsim.save(trained(models.GaussianART(engine="messages"), [[0.0], [1.0]]), path)
    script = "import sys, artsim; print('log V' in artsim.viz.explorer_html(artsim.load(sys.argv[1])))"
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True).strip() == "True"


@pytest.mark.parametrize("engine", ["messages", "continuous"])
def test_the_traces_of_format_1_still_open(engine):
    trace = artsim.load(FOLDER / "traces-1" / f"{engine}.artsim")
    assert [(c.sample, c.node, c.outcome) for c in trace.candidates()][-3:] == [
        (2, 0, "map_mismatch"),
        (2, 1, "resonance"),
        (3, 0, "resonance"),
    ]
    np.testing.assert_allclose(trace.weights(), [[0.25, 0.25], [0.5, 0.5]])
    assert trace.account(3).endswith("The answer is A")
    assert "if 2.5 ≤ x0 ≤ 7.5 then A" in viz.explorer_html(trace)
    assert (trace[2].course is None) == (engine == "messages")


def refusal(path, edit=None, **arrays):
    if edit or arrays:
        with zipfile.ZipFile(path) as old:
            content = {name: old.read(name) for name in old.namelist()}
        manifest = json.loads(content["trace.json"])
        for tape, array in arrays.items():
            np.save(file := io.BytesIO(), array)
            content[f"arrays/{manifest['trace']['tapes'][tape]['array']}.npy"] = file.getvalue()
        if edit:
            edit(manifest, manifest["trace"]["forms"])
        with zipfile.ZipFile(path, "w") as new:
            for name, data in (content | {"trace.json": json.dumps(manifest)}).items():
                new.writestr(name, data)
    with pytest.raises(ValueError, match=f"Cannot load {path}") as error:
        artsim.load(path)
    return str(error.value)


def test_a_file_that_is_cut_or_changed_is_refused_or_the_same(path):
    artsim.save(trace := small(), path)
    whole = path.read_bytes()
    for at in range(2, len(whole), 61):
        path.write_bytes(whole[:at])
        assert "damaged" in refusal(path)
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
        try:
            assert artsim.load(path).account() == trace.account()
        except ValueError as error:
            assert "Cannot load" in str(error)


def replace_forms(form):
    return lambda file, forms: forms.__setitem__(slice(None), [form] * len(forms))


@pytest.mark.parametrize(
    ("edit", "arrays", "reason"),
    [
        (lambda file, forms: file.update(version=2), {}, "version 2, which is newer"),
        (lambda file, forms: file.update(format="artsim-model"), {}, "not an artsim model, circuit or trace"),
        (replace_forms(["os.system", {"command": "true"}]), {}, "no value has the form"),
        (replace_forms(["value", {"class": ["Popen", True]}]), {}, "does not know"),
        (replace_forms(["list"]), {}, "damaged"),
        (None, {"float": np.zeros(3)}, "damaged"),
        (None, {"int": np.full(999, 2**60)}, "damaged"),
        (None, {"items": np.array([-1], np.int32)}, "has no form"),
        (replace_forms(["tuple", *[None] * 999]), {"items": np.zeros(60_000, np.int32)}, "too large"),
    ],
)
def test_a_wrong_file_is_refused_with_the_reason(path, edit, arrays, reason):
    artsim.save(small(), path)
    assert reason in refusal(path, edit, **arrays)


def test_a_trace_too_large_to_load_is_not_saved(path, monkeypatch):
    monkeypatch.setattr(tapes, "MOST_VALUES", 500)
    with pytest.raises(ValueError, match="too large"):
        artsim.save(small(), path)
    assert not path.exists()


def test_a_formula_uses_what_its_rule_had_learned_by_that_step(path):
    model, X, y = example("ProbabilityARTMAP")
    loaded = assert_survives(trained(model, X[:30], y[:30]), path)
    choices = [frame.words.formula for frame in Story(loaded).frames if frame.words.title == "Choice"]
    assert np.ptp(model.network_["F1a"].attention) > 0.05 and len(choices) > 20
    after_the_first_category = choices[1:]
    assert all(text.startswith("T = |g (A ∧ w)| / (α + |g w|) = ") for text in after_the_first_category)
