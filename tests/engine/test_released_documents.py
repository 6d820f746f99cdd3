"""Version 1 opens whole in every release. `version-1.perceptron` is never rewritten."""

import json
import re
from fractions import Fraction
from pathlib import Path

from naive import naive_run
from perceptron_engine.formats.saved import decode, encode, read_document
from perceptron_engine.frame import Frame
from perceptron_engine.moons import run_moons
from perceptron_engine.record.recorder import train

FIXTURE = Path(__file__).with_name("version-1.perceptron")


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_every_saved_value_survives():
    resaved = json.loads(b"".join(encode(read_document(FIXTURE))))
    assert holds(resaved["document"], json.loads(FIXTURE.read_bytes())["document"])


def test_a_shuffled_run_reopens_on_the_same_step_with_the_same_numbers():
    board = read_document(FIXTURE).board
    trace = train(board.dataset, board.settings)
    frame = Frame(trace, board.cursor.visit(trace))
    assert (frame.visit, frame.updates, trace.updates, trace.epochs) == (4, 3, 8, 5)
    assert [*map(str, (*frame.weights.w, frame.weights.b))] == ["1", "5/6", "-3/2", "4/3"]
    assert [*trace.final.w, trace.final.b] == list(naive_run(board.dataset, board.settings)[2][-1][2])


def test_seeds_draw_the_same_moons():
    traces = [run_moons(setup).trace for setup in read_document(FIXTURE).moons.setups]
    assert [trace.updates for trace in traces] == [6, 2872]
    assert traces[0].final.w == (Fraction("-0.05646"), Fraction("3.73538"))


def test_a_seed_draws_the_same_gaussian_samples():
    samples = read_document(FIXTURE).bayes.gaussians.draw()
    assert samples.points[[0, -1]].tolist() == [[0.4, 1.78], [-1.24, 0.12]]


def test_the_example_in_the_docs_opens():
    page = (Path(__file__).parents[2] / "docs/format.md").read_text("utf-8")
    board = decode(re.search(r"```json(.*?)```", page, re.DOTALL)[1].encode(), "example").board
    assert train(board.dataset, board.settings).final.b == -1
