import json
import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.data.samples import as_floats
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.formats.script import script_text
from perceptron_engine.moons.experiment import MoonSetup, draw_moons
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.runs.readings import pocket
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.timeline import Schedule
from problems import EXAMPLE, XOR, datasets, small_integers, tenths

orders = st.sampled_from([{}, {"form": "batch"}, {"order": "shuffle"}, {"order": "listed", "listed": (2, 2)}])


def naive(dataset, settings):
    """The weights after each visit, b last."""
    rows = np.column_stack([dataset.points, np.full(len(dataset), float(settings.bias))])
    w, path = np.zeros(rows.shape[1]), []
    for epoch in range(settings.passes):
        scan = Schedule(settings, len(rows)).scan(epoch).tolist()
        for group in [scan] if settings.form == "batch" else [[i] for i in scan]:
            w = w + float(settings.rate(epoch)) * (dataset.labels[group] - rows[group] @ w) @ rows[group]
            path.append(w)
    return path


@given(datasets(kinds=(small_integers, tenths)), orders, st.booleans(), st.sampled_from([None, "0.001"]))
def test_every_step_matches_a_naive_loop(dataset, order, bias, eta_final):
    settings = Adaline(passes=25, bias=bias, eta="0.005", eta_final=eta_final, eta_epochs=9, **order)
    run, path = train(dataset, settings), naive(dataset, settings)
    assert (run.stop, run.epochs, run.updates) == (Stop.PASSES, 25, len(path))
    for update in range(len(path), 0, -3):
        assert as_floats(run.update(update).after) == pytest.approx(path[update - 1], abs=1e-10)


def test_the_compiled_loop_and_its_checkpoints_match_too():
    dataset = draw_moons(MoonSetup(training_points=60_000))
    settings = Adaline(eta="0.0001", passes=2, order="shuffle")
    run, path = train(dataset, settings), naive(dataset, settings)
    for update in (120_000, 1, 49_999, 50_000, 50_001, 60_000, 60_001):
        assert as_floats(run.weights(update)) == pytest.approx(path[update - 1], abs=1e-10)


@pytest.mark.parametrize("options", [{}, {"form": "batch"}, {"passes": 3}, {"eta": "1e20"}])
def test_too_large_a_rate_diverges_and_nothing_overflows(options):
    run = train(EXAMPLE, Adaline(**{"eta": 1} | options))
    assert run.stop is Stop.DIVERGED
    assert np.abs(as_floats(run.final)).max() <= 1e50
    assert run.loss(run.model(run.updates)) > 1000


def test_a_first_step_out_of_range_is_refused():
    with pytest.raises(Refusal, match="smaller rate"):
        train(EXAMPLE, Adaline(eta="1e50"))


def test_the_pocket_reads_its_run():
    run = train(EXAMPLE, Adaline(passes=200, eta="0.05"))
    errors = [len(run.model(update).mistakes(run.samples)) for update in range(run.updates + 1)]
    assert pocket(run).records[-1][:2] == (errors.index(0), 0)


@pytest.mark.parametrize(
    "options", [{"order": "shuffle", "lift": "product"}, {"form": "batch", "bias": False}]
)
def test_its_script_repeats_the_run(options, tmp_path, capsys):
    run = train(XOR, Adaline(passes=4, eta="0.1", w0=(1, 2), **options))
    (tmp_path / "run.py").write_text("".join(script_text(run)))
    variables = runpy.run_path(str(tmp_path / "run.py"))
    assert [*variables["w"], variables["b"]] == pytest.approx(as_floats(run.final))


def test_it_is_saved_with_its_own_parameters():
    board = Board(dataset=EXAMPLE, settings=Adaline(passes=7, form="batch"))
    assert decode(b"".join(encode(Document(board=board))), "file").board == board


def test_the_command_line(tmp_path, capsys):
    (tmp_path / "p.csv").write_text("1,1\n-2,-1\n")
    command = ["train", str(tmp_path / "p.csv"), "--learner", "adaline", "--eta", "0.1", "--passes", "1"]
    assert main([*command, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [result[key] for key in ("stop", "exact", "w", "b")] == ["passes", False, ["0.28"], "0.01"]
    assert main([*command, "--absolute"]) == 2
    assert "--absolute: This option does not apply to Adaline" in capsys.readouterr().err
