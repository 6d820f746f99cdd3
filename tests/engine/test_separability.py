from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, load_digits

from naive import dot, rows_of
from perceptron_engine.analysis.geometry import hull
from perceptron_engine.analysis.separability import (
    BoundReason,
    Inequalities,
    Overlap,
    Separable,
    analyse,
    why_no_bound,
)
from perceptron_engine.analysis.space import constraints, solution_region
from perceptron_engine.base.progress import unwatched
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron, PerceptronReason
from perceptron_engine.runs.curves import curves
from perceptron_engine.runs.settings import Form
from problems import EXAMPLE, XOR, datasets, problems, small_integers, tenths


def check_certificate(dataset, options):
    """Uses nothing but the definitions, in plain fractions."""
    verdict = analyse(dataset, options.bias, options.lift, hidden=options.hidden)
    rows, labels = rows_of(dataset, options), dataset.labels.tolist()
    if isinstance(verdict, Overlap):
        for side, mix in ((1, verdict.positive), (-1, verdict.negative)):
            assert all(weight > 0 and labels[index] == side for index, weight in mix.items())
            total = [sum(weight * rows[i][j] for i, weight in mix.items()) for j in range(len(rows[0]))]
            assert total == [*verdict.point, options.bias]
        assert 0 < len(verdict.positive) + len(verdict.negative) <= len(rows[0]) + 1
        return verdict
    assert isinstance(verdict, Separable)
    for w, b in (verdict.best, verdict.widest):
        assert min(y * dot([*w, b], x) for x, y in zip(rows, labels, strict=True)) == 1
        assert options.bias or b == 0
    best = [*verdict.best.w, verdict.best.b]
    assert verdict.margin_squared == 1 / dot(best, best)
    assert verdict.radius_squared == max(dot(x, x) for x in rows)
    if verdict.closest:
        gap = [p - n for p, n in zip(*verdict.closest, strict=True)]
        assert dot(gap, gap) * dot(verdict.widest.w, verdict.widest.w) == 4
    return verdict


@settings(max_examples=300)
@given(datasets(most=9), st.booleans(), st.sampled_from([Lift.NONE, Lift.NONE, Lift.QUADRATIC]))
def test_every_certificate_holds_exactly(dataset, bias, lift):
    check_certificate(dataset, Perceptron(bias=bias, lift=lift))


@pytest.mark.parametrize("features", [10, 11, 25])
@pytest.mark.parametrize("count", [12, 120])
def test_many_features_get_a_verified_answer(features, count):
    chance = np.random.default_rng(features)
    dataset = Dataset.of(chance.normal(size=(count, features)).round(2), [1, -1] * (count // 2))
    assert isinstance(check_certificate(dataset, Perceptron()), Separable if count == 12 else Overlap)


def test_real_data_that_is_badly_scaled_or_has_empty_columns():
    cancer, digits = load_breast_cancer(), load_digits()
    assert isinstance(
        check_certificate(Dataset.of(cancer.data, 2 * cancer.target - 1), Perceptron()), Separable
    )
    assert isinstance(analyse(Dataset.of(digits.data, 2 * (digits.target % 2) - 1)), Overlap)


def test_example_2_1():
    verdict = analyse(EXAMPLE)
    assert (verdict.radius_squared, verdict.margin_squared, verdict.bound) == (26, Fraction(2, 9), 117)
    assert verdict.widest == ((Fraction(1, 2), Fraction(1, 2)), -2)
    assert verdict.closest == ((3, 3), (1, 1))


def test_xor_mixes_in_halves_at_the_origin_until_it_is_lifted():
    verdict, half = analyse(XOR), Fraction(1, 2)
    assert (verdict.point, verdict.positive, verdict.negative) == (
        (0, 0),
        {1: half, 2: half},
        {0: half, 3: half},
    )
    assert isinstance(analyse(XOR, lift=Lift.PRODUCT), Separable)


@pytest.mark.parametrize(("height", "kind"), [(0, Overlap), (1e-12, Separable), (1e-300, Separable)])
def test_hulls_that_touch_or_all_but_touch(height, kind):
    points = [[0, 0], [1, 0], [0.5, -1], [0.5, height], [0, 1], [1, 1]]
    assert isinstance(check_certificate(Dataset.of(points, [1, 1, 1, -1, -1, -1]), Perceptron()), kind)


@settings(max_examples=200)
@given(problems(kinds=(small_integers, tenths), most=4))
def test_updates_never_pass_the_bound_and_the_weights_stay_squeezed(problem):
    dataset, options = problem
    form = Form.PRIMAL if options.form is Form.BATCH else options.form
    options = options.but(
        w0=(), b0=Fraction(0), eta_final=None, threshold=Fraction(0), absolute=False, form=form
    )
    verdict = analyse(dataset, options.bias, options.lift, hidden=options.hidden)
    assume(why_no_bound(verdict, options) is None)
    run = train(dataset, options.but(max_epochs=100_000))
    assert run.stop == "converged"
    assert run.updates <= verdict.bound
    course, squeeze = curves(run).by_update, Inequalities(verdict, options)
    assert (squeeze.floor(course.updates) <= squeeze.progress(course.weights) + 1e-9).all()
    assert (np.linalg.norm(course.weights, axis=1) <= squeeze.ceiling(course.updates) + 1e-9).all()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"b0": Fraction(1)}, BoundReason.START),
        ({"eta_final": Fraction(1, 2)}, BoundReason.RATE),
        ({"absolute": True}, BoundReason.RATE),
        ({"threshold": Fraction(1)}, PerceptronReason.THRESHOLD_IN_PROOF),
        ({"form": Form.BATCH}, PerceptronReason.BATCH_IN_PROOF),
    ],
)
def test_where_the_theorem_does_not_apply_it_says_why(changes, reason):
    assert why_no_bound(analyse(EXAMPLE), Perceptron(**changes)) is reason


def test_a_hull_keeps_only_its_corners():
    square = np.array([[0, 0], [2, 0], [1, 1], [2, 2], [1, 0], [0, 2], [2, 2]], float)
    assert sorted(hull(square, unwatched).tolist()) == [[0, 0], [0, 2], [2, 0], [2, 2]]


def test_the_solution_region_is_a_slice_at_the_current_bias():
    run, bounds = train(EXAMPLE, Perceptron()), (-9, -9, 9, 9)
    assert len(solution_region(constraints(Frame(run, 0), [0, 1]), bounds)) == 0
    region = solution_region(constraints(Frame(run, run.visits), [0, 1]), bounds)
    assert (region.sum(axis=1).min(), region.sum(axis=1).max()) == pytest.approx((1, 3))
