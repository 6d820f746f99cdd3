"""Counting the labellings that a line separates."""

import json
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_engine import labellings
from perceptron_engine.analysis.labellings import LabellingReason, count_labellings, cover_count
from perceptron_engine.analysis.separability import Overlap
from perceptron_engine.base.linear import dot
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.data.standardising import standardised

SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]


def points_of(rows):
    return Dataset.of(rows, [1] * len(rows))


def holds(proof, labelling, rows, bias):
    """Checks a proof from its definition."""
    if not isinstance(proof, Overlap):
        scores = [y * (dot(proof.w, x) + proof.b) for x, y in zip(rows, labelling, strict=True)]
        return min(scores) > 0 and (bias or proof.b == 0)
    mix = proof.positive | proof.negative
    columns = zip(*((*x, int(bias)) for x in rows), strict=True)
    return (
        min(mix.values()) > 0
        and all(labelling[i] == (1 if i in proof.positive else -1) for i in mix)
        and not any(sum(mix[i] * labelling[i] * column[i] for i in mix) for column in columns)
    )


coordinates = st.sampled_from([0, 1, -1, 2, Fraction(1, 3), Fraction(2, 3), Fraction(1, 10)])
tables = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.lists(coordinates, min_size=width, max_size=width), min_size=1, max_size=6)
)


@settings(max_examples=80, deadline=None)
@given(tables, st.booleans(), st.sampled_from([Lift.NONE, Lift.RADIUS, Lift.QUADRATIC]))
def test_the_count_is_that_of_the_labellings_with_a_checked_separator(rows, bias, lift):
    counted = count_labellings(points_of(rows), bias, lift)
    proofs, seen = counted.proofs(), [counted.samples.row(i) for i in range(len(rows))]
    assert set(proofs) == set(product((1, -1), repeat=len(rows)))
    assert all(holds(proof, labelling, seen, bias) for labelling, proof in proofs.items())
    assert sum(not isinstance(proof, Overlap) for proof in proofs.values()) == counted.separable
    assert counted.separable <= counted.cover
    for size, count in enumerate(counted.counts, 1):
        assert count_labellings(points_of(rows[:size]), bias, lift).separable == count


@pytest.mark.parametrize("features", [1, 2, 7, 14, 15, 40])
def test_points_in_general_position_have_covers_count(features):
    curve = [[t**power for power in range(1, features + 1)] for t in map(Fraction, range(-8, 8))]
    counts = count_labellings(points_of(curve)).counts
    assert counts == tuple(cover_count(size, features + 1) for size in range(1, 17))


def test_covers_count_in_the_plane():
    assert [cover_count(size, 3) for size in range(1, 9)] == [2, 4, 8, 14, 22, 32, 44, 58]


def test_threshold_functions():
    cubes = (list(product((0, 1), repeat=inputs)) for inputs in range(1, 5))
    assert [labellings(cube).separable for cube in cubes] == [4, 14, 104, 1882]


@pytest.mark.parametrize(
    ("rows", "options", "count"),
    [
        ([[0.1, 0.3], [0.2, 0.6], [0.7, 2.1]], {}, 6),
        ([[1, 1], [1, 1], [2, 0]], {}, 4),
        (SQUARE, {"bias": False}, 0),
        (SQUARE, {"lift": "product"}, 16),
        (SQUARE, {"lift": "hidden", "hidden": [1, 1, -0.5, 1, 1, -1.5]}, 8),
    ],
)
def test_special_positions_and_other_features(rows, options, count):
    assert labellings(rows, **options).separable == count


@pytest.mark.parametrize("seed", range(5))
def test_standardising_changes_no_count(seed):
    points = points_of(np.random.default_rng(seed).integers(0, 4, (9, 2)) * (1, 7))
    assert count_labellings(standardised(points)).counts == count_labellings(points).counts


def test_the_labels_do_not_matter():
    three_classes = Dataset.of(SQUARE, [0, 1, 2, 2], class_names=("a", "b", "c"))
    assert count_labellings(three_classes).separable == 14


def test_too_many_points_and_none_are_refused():
    for count, reason in ((17, LabellingReason.TOO_MANY), (0, LabellingReason.NO_POINTS)):
        with pytest.raises(Refusal) as raised:
            count_labellings(points_of(np.zeros((count, 2))))
        assert raised.value.reason is reason


def test_progress_rises_and_cancels():
    points, shares = points_of(np.random.default_rng(1).normal(size=(12, 4))), []
    count_labellings(points, progress=shares.append)
    assert shares == sorted(shares)
    assert 0.5 < shares[-1] <= 1

    def cancel(share):
        if share > 0.3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        count_labellings(points, progress=cancel)


def test_the_library_gives_the_proof_for_any_labelling():
    square = labellings(SQUARE)
    assert square.certificate([-1, 1, 1, -1]).point == (0.5, 0.5)
    assert square.certificate([-1, -1, -1, 1]).w == (2, 2)
    assert square.certificate([-1] * 4).b < 0
    for wrong in ([1, -1], [0, 1, 1, 0], None):
        with pytest.raises(ValueError, match="each of the 4 points"):
            square.certificate(wrong)


def test_the_command(tmp_path, capsys):
    (path := tmp_path / "row.csv").write_text("0,0,1\n1,1,-1\n2,2,1\n")
    main(["analyse", str(path), "--labellings"])
    assert capsys.readouterr().out.splitlines()[1:] == [
        "Separable labellings: 6 of 8.",
        "Cover's count, for points in general position: 8.",
    ]
    main(["analyse", str(path), "--labellings", "--json"])
    assert json.loads(capsys.readouterr().out)["labellings"] == {"all": 8, "separable": 6, "cover": 8}


@pytest.mark.parametrize("classes", ["aaaa", "abca", "1111"])
def test_the_command_takes_any_number_of_classes(tmp_path, capsys, classes):
    rows = (f"{u},{v},{name}\n" for (u, v), name in zip(SQUARE, classes, strict=True))
    (path := tmp_path / "square.csv").write_text("u,v,class\n" + "".join(rows))
    main(["analyse", str(path), "--labellings"])
    assert "14 of 16" in capsys.readouterr().out


def test_the_command_takes_a_column_that_counts_up_for_a_feature(tmp_path, capsys):
    (path := tmp_path / "parabola.csv").write_text("".join(f"{t},{t * t},{(-1) ** t}\n" for t in range(8)))
    main(["analyse", str(path), "--labellings"])
    assert "58 of 256" in capsys.readouterr().out
