"""Training goes on whatever state numba and its cache are in."""

import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import ways
from perceptron_engine.data import long_decimals
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron

EXAMPLE = """
from perceptron_engine import train
from perceptron_engine.fast.units import LineLoop
loop = LineLoop.loop.build()
run = train([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
print(*run.w, run.b, type(loop).__name__)
"""
# The real loop takes seconds to compile.
SMALL_LOOP = """
from perceptron_engine.base.compiling import CompiledLoop
def double(x): return 2 * x
loop = CompiledLoop(double, "(i8,)").function
assert loop(21) == 42
print(len(loop.stats.cache_hits))
"""


def python(folder, program, **variables):
    """In a new process, with `folder` first on its path and holding its cache."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)} | variables
    done = subprocess.run([sys.executable, "-c", program], cwd=folder, env=environment, capture_output=True)
    assert done.stderr == b""
    return done.stdout.decode().strip()


def test_an_empty_or_cut_short_cache_is_rebuilt(tmp_path):
    pytest.importorskip("numba")
    (tmp_path / "small.py").write_text(SMALL_LOOP)

    def hits():
        return python(tmp_path, "import small")

    assert hits() == "0"
    for pattern, share in (("*.nbi", 0), ("*.nbc", 0.5)):
        (file,) = tmp_path.rglob(pattern)
        os.truncate(file, int(share * file.stat().st_size))
        assert hits() == "0"
    assert hits() == "1"


@pytest.mark.parametrize(
    "numba",
    [
        "raise ImportError('Numba needs an older NumPy')",
        "raise OSError('Could not load llvmlite.dll')",
        "def njit(**options): raise RuntimeError('No executable memory')",
    ],
)
def test_a_broken_numba_does_not_stop_training(tmp_path, numba):
    (tmp_path / "numba.py").write_text(numba)
    assert python(tmp_path, EXAMPLE) == "1 1 -3 function"


def test_numba_can_be_switched_off(tmp_path):
    assert python(tmp_path, EXAMPLE, NUMBA_DISABLE_JIT="1") == "1 1 -3 function"


def test_the_uncompiled_loop_can_be_cancelled_within_an_epoch(monkeypatch):
    ways.take("without numba", monkeypatch)
    labels = np.resize([1, -1], 100_000)
    shares = []
    run = train(Dataset.of(np.column_stack([labels, labels]), labels), Perceptron(), shares.append)
    assert run.visits == 200_000
    assert run.visits / len(shares) < 20_000


DRAW = np.random.default_rng(0)
LONG_NUMBERS = {
    "normal": DRAW.normal(size=6000),
    "every size": DRAW.normal(size=6000) * 10.0 ** DRAW.integers(-9, 18, 6000),
    "single precision, with ties": (DRAW.normal(size=6000) * 10.0 ** DRAW.integers(-3, 9, 6000)).astype("f"),
    "grey levels": DRAW.integers(0, 256, 6000) / 255,
    "beside powers": np.nextafter(
        np.repeat([*10.0 ** np.arange(-8, 17), *2.0 ** np.arange(-25, 55)], 2), np.tile([0, np.inf], 105)
    ),
    "powers": np.array([*10.0 ** np.arange(-8, 17), *2.0 ** np.arange(-25, 55), 1 / 3]),
}


@pytest.mark.parametrize("kind", LONG_NUMBERS)
def test_long_floats_are_summed_as_their_shortest_decimals(kind):
    long_decimals.LOOP.build()
    points = LONG_NUMBERS[kind].astype(float).reshape(-1, 2)
    labels = DRAW.choice([1, -1], len(points))
    total = Samples(Dataset.of(points, labels)).signed_sum(np.arange(len(points)))
    terms = [
        [y * Fraction(repr(value)) for value in row]
        for row, y in zip(points.tolist(), labels.tolist(), strict=True)
    ]
    assert total.w == tuple(map(sum, zip(*terms, strict=True)))


@pytest.mark.parametrize("places", [1, 3, 20])
@pytest.mark.parametrize("options", [{}, {"bias": False}, {"eta": "0.3", "threshold": "0.01"}])
def test_a_long_noisy_plane_is_trained_as_by_the_rule_alone(places, options, monkeypatch):
    draw = np.random.default_rng(places)
    dataset = Dataset.of(draw.normal(size=(4200, 2)).round(places), draw.choice([1, -1], 4200))
    runs = []
    for way in ("compiled", "the rule alone"):
        ways.take(way, monkeypatch)
        runs.append(train(dataset, Perceptron(passes=2, **options)))
    assert runs[0].update_visits.tolist() == runs[1].update_visits.tolist()
    assert runs[0].final == runs[1].final
