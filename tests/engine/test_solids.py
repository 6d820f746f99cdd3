import numpy as np
import pytest

from perceptron_engine.analysis.geometry import Box, box_around, crossings, heights, section
from perceptron_engine.analysis.separability import Separable, analyse
from perceptron_engine.analysis.space import (
    MOST_SHOWN,
    Space,
    Upright,
    half_spaces,
    measures,
    solution_cone,
    upright_of,
)
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import FeatureMap, Lift
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.view import ViewState
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron

EXAMPLE = Dataset(np.array([(3.0, 3.0), (4.0, 3.0), (1.0, 1.0)]), np.array([1, 1, -1], np.int8))
XOR = Dataset(
    np.array([(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]), np.array([-1, 1, 1, -1], np.int8)
)
CUBE = Box(np.full(3, -1.0), np.full(3, 1.0))


def cloud(seed, count, features):
    random = np.random.default_rng(seed)
    points = random.normal(size=(count, features)).round(2)
    scores = points @ random.normal(size=features)
    return Dataset(points, np.where(scores > np.median(scores), 1, -1).astype(np.int8))


@pytest.mark.parametrize(
    ("given", "lift", "bias", "upright"),
    [
        (2, Lift.NONE, True, Upright.BIAS),
        (2, Lift.NONE, False, None),
        (1, Lift.NONE, True, None),
        (1, Lift.RADIUS, True, None),
        (2, Lift.PRODUCT, False, Upright.LIFT),
        (2, Lift.RADIUS, True, Upright.LIFT),
        (2, Lift.QUADRATIC, True, None),
        (3, Lift.NONE, True, Upright.FEATURE),
        (3, Lift.PRODUCT, True, None),
        (5, Lift.NONE, True, Upright.FEATURE),
    ],
)
def test_the_third_axis_follows_from_the_data(given, lift, bias, upright):
    assert upright_of(FeatureMap(given, lift), bias) is upright


@pytest.mark.parametrize(
    ("features", "lift"),
    [(2, Lift.NONE), (3, Lift.NONE), (2, Lift.PRODUCT), (2, Lift.RADIUS)],
)
def test_the_plane_gives_each_point_its_score(features, lift):
    run = train(cloud(1, 30, features), Perceptron(lift=lift))
    space = Space(run.samples, upright_of(run.samples.map, True), (0, 1))
    places, model = space.places(slice(None)), run.model(run.updates)
    assert heights(space.plane(model.weights), places) == pytest.approx(model.scores(run.samples))
    assert space.box().holds(places).all()


def test_more_features_are_sliced_at_their_means():
    run = train(cloud(2, 30, 5), Perceptron())
    space = Space(run.samples, Upright.FEATURE, (3, 0))
    assert space.columns == [3, 0, 1]
    shown = heights(space.plane(run.final), space.places(slice(None)))
    assert shown.mean() == pytest.approx(run.model(run.updates).scores(run.samples).mean())


@pytest.mark.parametrize(
    ("plane", "corners"),
    [
        ((0, 0, 1, 0), 4),
        ((1, 0, 0, -0.5), 4),
        ((1, 1, 0, 0), 4),
        ((1, 1, 1, 0), 6),
        ((1, 0, 0, 5), 0),
        ((0,) * 4, 0),
    ],
)
def test_a_plane_meets_the_box_in_a_polygon(plane, corners):
    polygon = section(np.array(plane, float), CUBE)
    assert len(polygon) == corners
    assert heights(np.array(plane), polygon) == pytest.approx(0)


def test_the_cut_through_the_bowl_is_a_circle():
    space = Space(Samples(XOR, Lift.RADIUS), Upright.LIFT, (0, 1))
    cut = crossings(space.surface, np.array([0, 0, 1, -1.0]))
    assert len(cut) > 20
    assert np.hypot(cut[..., 0], cut[..., 1]) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("dataset", [EXAMPLE, *(cloud(seed, 12, 2) for seed in range(8))])
def test_r_and_gamma_have_the_verdict_s_lengths(dataset):
    verdict = analyse(dataset)
    space = Space(verdict.samples, Upright.BIAS, (0, 1))
    found, places = measures(space, verdict), space.places(slice(None))
    assert (places[found.farthest] ** 2).sum() == pytest.approx(float(verdict.radius_squared))
    assert ((places[found.nearest] - found.feet) ** 2).sum(1) == pytest.approx(float(verdict.margin_squared))
    assert heights(found.plane, found.feet) == pytest.approx(0)
    assert space.box(to_scale=True).is_to_scale


@pytest.mark.parametrize("seed", range(12))
def test_the_cone_holds_exactly_the_solutions(seed):
    dataset, settings = cloud(seed, 4 + seed**2, 2), Perceptron()
    assert isinstance(analyse(dataset), Separable)
    samples = Samples(dataset)
    faces, planes = solution_cone(samples, settings, CUBE), half_spaces(samples, settings)
    corners = np.vstack([face.corners for face in faces])
    assert (corners @ planes[:, :3].T).min() > -1e-8
    trials = np.random.default_rng(seed).uniform(-1, 1, (20_000, 3))
    is_solution = ((dataset.points @ trials[:, :2].T + trials[:, 2]).T * dataset.labels > 0).all(axis=1)
    walls = planes[[face.plane for face in faces if face.plane is not None], :3]
    assert ((trials @ walls.T > 0).all(axis=1) == is_solution).all()


def test_xor_has_no_cone():
    assert solution_cone(Samples(XOR), Perceptron(), CUBE) == []


def test_thinning_keeps_a_rare_class():
    labels = np.where(np.arange(50_000) < 3, 1, -1).astype(np.int8)
    shown = Space(Samples(Dataset(cloud(0, 50_000, 3).points, labels)), Upright.FEATURE, (0, 1)).shown
    assert shown[:3].tolist() == [0, 1, 2]
    assert len(shown) <= MOST_SHOWN + 3


@pytest.mark.parametrize("places", [[(0, 0, 0)], [(5, 5, 5)], [(0, 0, 1), (1e40, 1e-40, 1)]])
def test_a_box_always_has_room(places):
    box = box_around(np.array(places, float), 0.1, 3)
    assert (box.size > 0).all()
    assert box.holds(np.array(places)).all()


@pytest.mark.parametrize("change", [{"tilt": 91}, {"turn": 1e9}, {"raised": -0.1}])
def test_a_view_out_of_range_is_refused(change):
    with pytest.raises(Refusal):
        ViewState(**change)
