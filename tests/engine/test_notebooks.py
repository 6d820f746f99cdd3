"""The library among the tools that students use: NumPy, pandas, pickle and scikit-learn."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import load_iris, make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import Perceptron
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from perceptron_engine import train
from perceptron_engine.estimator import Classifier

X, Y = [[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"]
IRIS = load_iris(as_frame=True)
FLOWERS, SPECIES = IRIS.data, IRIS.target_names[IRIS.target]
MOONS = make_moons(120, noise=0.1, random_state=1)
LEARNERS = [
    {},
    {"form": "dual", "vote": True},
    {"multiclass": "one-vs-all", "average": True},
    {"kernel": "gaussian", "sigma": 1},
    {"learner": "logistic", "standardise": True},
    {"learner": "network", "order": "shuffle"},
]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks([Classifier(max_epochs=30, **options) for options in LEARNERS])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_one_against_all_has_the_weights_and_scores_of_scikit_learns_perceptron():
    whole = (10 * FLOWERS).round()
    ours = Classifier(multiclass="one-vs-all", passes=5).fit(whole, SPECIES)
    theirs = Perceptron(max_iter=5, tol=None, shuffle=False).fit(whole, SPECIES)
    assert (ours.coef_.tolist(), ours.intercept_.tolist()) == (
        theirs.coef_.tolist(),
        theirs.intercept_.tolist(),
    )
    assert np.array_equal(ours.decision_function(whole), theirs.decision_function(whole))


@pytest.mark.parametrize("options", [{}, {"positive": "no"}, {"multiclass": "argmax"}])
def test_a_positive_score_means_the_second_class_whichever_trained_as_positive(options):
    fitted = Classifier(**options).fit(X, Y)
    scores = np.array(X) @ fitted.coef_[0] + fitted.intercept_
    assert fitted.decision_function(X).tolist() == scores.tolist()
    assert (scores > 0).tolist() == [True, True, False]


def test_it_works_in_a_pipeline_a_cross_validation_and_a_search():
    pipeline = make_pipeline(StandardScaler(), Classifier(order="shuffle", average=True, passes=20))
    assert cross_val_score(pipeline, FLOWERS, SPECIES).mean() > 0.9
    grid = [{"learner": ["perceptron"], "passes": [5]}, {"units": [8], "order": ["shuffle"]}]
    search = GridSearchCV(Classifier(), grid, cv=3).fit(*MOONS)
    assert (repr(search.best_estimator_), search.best_score_ > 0.95) == (
        "Classifier(order='shuffle', units=8)",
        True,
    )


def test_its_boundary_can_be_drawn():
    fitted = Classifier(kernel="gaussian", sigma=0.3).fit(*MOONS)
    display = DecisionBoundaryDisplay.from_estimator(
        fitted, MOONS[0], ax=Figure().subplots(), grid_resolution=30
    )
    grid = np.column_stack([display.xx0.ravel(), display.xx1.ravel()])
    assert np.array_equal(display.response.ravel() > 0, fitted.predict(grid))
    assert not hasattr(fitted, "coef_")


def test_an_unknown_option_is_refused_at_once():
    with pytest.raises(TypeError, match="Use max_epochs"):
        Classifier(max_iter=5)


def test_the_library_does_not_import_scikit_learn():
    code = "import sys, perceptron_engine as p; p.train([1, 2], [0, 1]); sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("options", LEARNERS)
def test_a_run_pickles(options):
    run = train(*MOONS, passes=3, hold_out=20, **options)
    loaded = pickle.loads(pickle.dumps(run))
    assert (repr(loaded), loaded.steps[-1]) == (repr(run), run.steps[-1])
    assert np.array_equal(loaded.predict(MOONS[0]), run.predict(MOONS[0]))


def test_weights_come_as_floats_too():
    run = train(X, Y, eta=0.1)
    assert (run.coef.dtype, run.coef.tolist(), run.intercept) == (np.float64, [0.1, 0.1], -0.3)
    assert run.scores(X) == pytest.approx(np.array(X) @ run.coef + run.intercept)
    three = train(FLOWERS, SPECIES, multiclass="argmax", passes=2)
    assert three.scores(FLOWERS) == pytest.approx(FLOWERS.to_numpy() @ three.coef.T + three.intercept)


def test_predict_gives_an_array_for_an_array_or_a_frame():
    run = train(FLOWERS[:100], SPECIES[:100])
    for points in (FLOWERS[:100], FLOWERS[:100].to_numpy()):
        assert (run.predict(points) == "setosa").sum() == 50
    assert run.predict(FLOWERS[:2].to_numpy().tolist()) == ["setosa", "setosa"]
    assert run.predict(FLOWERS[:0]).shape == (0,)
    assert train(X, [1, 1, "no"]).predict(np.array(X)).tolist() == ["no" if y == "no" else 1 for y in Y]


def test_a_row_of_a_frame_is_read_by_name():
    frame = pd.DataFrame({"a": [0, 0, 5], "b": [4, 6, 0]})
    run = train(frame, Y)
    shuffled = frame.assign(name=list("pqr"))[["name", "b", "a"]]
    assert [run.predict(row) for _, row in shuffled.iterrows()] == Y
    assert run.predict({"b": 0, "a": 5}) == "no"
    with pytest.raises(ValueError, match="The features are: a, b"):
        run.predict(pd.Series({"b": 1, "c": 2}))
    assert train(frame[["a"]], Y).predict(frame["a"]).tolist() == Y


def test_start_weights_can_be_nested_for_one_step_on_one_point():
    start = [[-2, 2, 1], [0, 3, 4], [1, 4, -2]]
    options = {"multiclass": "argmax", "classes": [0, 1, 2], "bias": False, "passes": 1}
    for w0 in (start, np.array(start)):
        assert train([[-2, 3, 1]], [2], w0=w0, **options).coef.tolist() == [
            [-2, 2, 1],
            [2, 0, 3],
            [-1, 7, -1],
        ]


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"multiclass": "argmax", "w0": [[1, 2, 3], [4, 5, 6]]}, "a row for each of the 3 classes"),
        ({"multiclass": "argmax", "w0": [[1, 2, 3], [4], [5, 6]]}, "Every row needs"),
        ({"multiclass": "argmax", "hidden": [[1, 2], [3, 4], [5, 6]]}, "a row for each unit"),
    ],
)
def test_start_weights_of_another_shape_are_refused(options, why):
    with pytest.raises(ValueError, match=why):
        train(X, list("abc"), **options)


def test_a_run_that_does_not_converge_warns():
    with pytest.warns(ConvergenceWarning, match="stop: limit"):
        Classifier(max_epochs=3).fit(*MOONS)


def test_an_error_about_three_classes_names_multiclass():
    with pytest.raises(ValueError, match='multiclass="argmax"'):
        train(FLOWERS, SPECIES)
    with pytest.raises(ValueError, match="multiclass"):
        Classifier(learner="adaline").fit(FLOWERS, SPECIES)
