from copy import deepcopy
from fractions import Fraction

import pytest

from perceptron_app.state.presets import board_table, preset, presets_by_topic
from perceptron_engine.data.plane import Plane
from perceptron_engine.record.recorder import train
from perceptron_resources import preset_paths


def run(name):
    return train(preset(name).dataset, preset(name).settings)


@pytest.mark.parametrize("name", preset_paths())
def test_a_preset_shows_all_its_points_and_matches_its_recipe(name):
    board = preset(name)
    left, bottom, right, top = board.view.bounds
    assert all(left < u < right and bottom < v < top for u, v in Plane(board.dataset, board.view.axes).points)
    assert board.recipe is None or board.recipe.draw() == board.dataset


@pytest.mark.parametrize(
    ("name", "final"),
    [("example-2-1", ((1, 1), -3)), ("second-order", ((2, 1), -5)), ("exercise-2-2", ((1, 0), -2))],
)
def test_the_books_examples_end_as_printed(name, final):
    assert run(name).final == final


def test_presets_teach_what_they_say():
    unsolved = {name for name in preset_paths() if run(name).stop not in ("converged", "passes", "diverged")}
    overlapping = {"clouds", "iris-overlapping", "moons-overlapping"}
    assert unsolved == {"xor", "outlier", "two-learners", "ring", "parity", *overlapping}
    assert {name for name in preset_paths() if run(name).stop == "diverged"} == {"adaline-diverging"}
    assert run("narrow-margin").updates > 5 * run("wide-margin").updates
    assert run("nand").final.w == tuple(-value for value in run("and").final.w)
    outlier = preset("outlier")
    assert train(outlier.dataset.without([len(outlier.dataset) - 1]), outlier.settings).stop == "converged"


def test_the_other_books_examples():
    assert run("hagan-test").final == ((3, Fraction("0.2")), 0)
    assert run("hagan-p4-4").final == ((-2, -3), 1)
    assert (run("fausett-and").final, run("fausett-and").epochs) == (((2, 3), -4), 10)
    assert run("mit").final == ((-6, 5), 0)
    assert run("raschka").final == ((Fraction("-0.68"), Fraction("1.82")), Fraction("-0.4"))
    assert run("raschka").epoch_updates.tolist() == [0, 2, 4, 7, 9, 10, 10]


def test_a_board_changes_only_what_it_names_and_leaves_its_preset_alone():
    before = deepcopy(board_table({"preset": "clouds"}))
    changes = {"note": {}, "book": "haykin", "settings": {"doubled": False, "max_epochs": "null"}}
    board = board_table({"preset": "clouds", **changes})
    settings = {"order": "shuffle", "max_epochs": None, "notation": "haykin", "tie": "negative"}
    assert board == before | {"note": {}, "settings": settings | {"doubled": False, "zero_one": False}}
    assert board_table({"preset": "clouds"}) == before


def test_a_new_seed_redraws_the_points_and_written_rows_end_the_recipe():
    redrawn = board_table({"preset": "clouds", "recipe": {"seed": 2}})
    points = preset("clouds").recipe.but(seed=2).draw().points
    assert [row[:-1] for row in redrawn["dataset"]["rows"]] == points.tolist()
    written = board_table({"preset": "clouds", "dataset": {"rows": [[1, 2, 3, -1]]}})
    assert (written["recipe"], written["dataset"]) == (None, {"rows": [[1, 2, 3, -1]]})


def test_every_preset_has_a_topic_and_the_first_is_example_2_1():
    grouped = presets_by_topic()
    assert "other" not in grouped
    assert sorted(name for names in grouped.values() for name in names) == sorted(preset_paths())
    assert grouped["first"][0] == "example-2-1"


def test_the_courses_examples_give_the_numbers_in_their_notes():
    def averaged(name):
        w, b = run(name).average(run(name).visits).weights
        return [float(value) for value in (*w, b)]

    assert averaged("mit-averaged") == [-9.0525, 17.5825, 1.9425]
    assert averaged("mit-xor") == [1.47, -1.7275, 0.985]
    assert run("berkeley-pass").final == ((1, -1), -1)
    assert [unit.w for unit in run("berkeley-classes").final] == [(-2, 2, 1), (2, 0, 3), (-1, 7, -1)]
    assert [unit.w for unit in run("princeton").final] == [(11, 1, -4), (-8, -5, 3)]
    assert run("tou-gonzalez").final == (((0, -2), 0), ((2, 0), -2), ((-2, 0), -2))
    assert run("nielsen-nand").updates == run("berkeley-xor").updates == 0
    assert (run("xor-kernel").updates, run("voted").updates) == (4, 7)
    assert (len(preset("digits").dataset), len(preset("digits").test), run("digits").updates) == (
        898,
        899,
        650,
    )
