from fractions import Fraction

import numpy as np
import pytest

from perceptron_engine.analysis.separability import analyse
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.boundary import Steps, StraightLine, Switches
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.data.samples import Samples
from perceptron_engine.teaching.by_hand import first_units, flattened, random_units

BOUNDS = (-3, -2, 3, 2)


def steps(lines, weights, bias):
    return Steps.of(Switches([StraightLine(*line) for line in lines]), np.array(weights, float), bias)


def winding(pieces, places):
    """How many times the pieces go around each place."""
    start, end = (
        (pieces[:, k, 0] + 1j * pieces[:, k, 1])[None] - (places @ (1, 1j))[:, None] for k in (0, 1)
    )
    return np.rint(np.angle(end / start).sum(axis=1) / (2 * np.pi))


@pytest.mark.parametrize("seed", range(60))
def test_outlines_enclose_just_the_places_of_their_sign(seed):
    """Small whole numbers give lines that coincide, meet in one point, lie on a wall or are no line."""
    random = np.random.default_rng(seed)
    count = int(random.integers(1, 25))
    boundary = steps(random.integers(-2, 3, (count, 3)).tolist(), random.integers(-2, 3, count), seed % 3 - 1)
    places = random.uniform(BOUNDS[:2], BOUNDS[2:], (200, 2))
    signs = np.sign(boundary.score(*places.T))
    for sign in (-1, 0, 1):
        assert winding(boundary.outline(BOUNDS, sign), places).tolist() == (signs == sign).tolist()


def test_a_region_that_scores_exactly_zero_has_an_edge_on_each_side():
    boundary = steps([(1, 1, 0), (1, 1, 0), (-1, 1, 0)], [0.1, 0.2, 5], -0.3)
    assert boundary.score(np.array([-2.0, 0, 2]), np.zeros(3)).tolist() == pytest.approx([-0.3, 0, 5], abs=0)
    assert sorted(set(boundary.edges(BOUNDS)[..., 0].round(9).flat)) == [-1, 1]


@pytest.mark.parametrize("size", [1e-6, 1, 1e9])
def test_random_units_pass_through_the_data_whatever_its_scale(size):
    points = (np.random.default_rng(1).normal(size=(80, 2)) * (1, 300) + 1000) * size
    dataset = Dataset(points, np.resize([1, -1], 80), (), ("", ""))
    units = random_units(dataset, 200, 7)
    fired = Samples(dataset, Lift.HIDDEN, flattened(units)).x.mean(axis=0)
    assert np.count_nonzero((fired > 0) & (fired < 1)) >= 198
    assert random_units(dataset, 10, 7) == units[:10] != random_units(dataset, 10, 8)


@pytest.mark.parametrize("count", [0, 201])
def test_too_few_or_too_many_units_are_refused(count):
    with pytest.raises(Refusal):
        random_units(Dataset.empty(), count, 1)


def test_a_single_feature_is_cut_in_thirds():
    dataset = Dataset(np.array([[0.0], [3.0]]), np.array([1, -1]), (), ("", ""))
    assert flattened(first_units(dataset, (0,))) == tuple(map(Fraction, (1, -1, 1, -2)))


@pytest.mark.parametrize("bias", [True, False])
def test_two_points_that_no_unit_tells_apart_prove_the_overlap(bias):
    labels = np.resize([1, -1], 1000)
    points = np.random.default_rng(1).normal(size=(1000, 2)) + labels[:, None] * 0.6
    dataset = Dataset(points.round(2), labels, (), ("", ""))
    verdict = analyse(dataset, bias, Lift.HIDDEN, hidden=flattened(random_units(dataset, 200, 1)))
    (positive,), (negative,) = verdict.positive, verdict.negative
    assert (labels[positive], labels[negative]) == (1, -1)
    assert verdict.samples.row(positive) == verdict.samples.row(negative)
