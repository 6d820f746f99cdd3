import json

import pytest

from perceptron_engine.cli import main
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.cursor import Cursor, Pace
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.differences import names_by_difference
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured
from perceptron_engine.runs.timeline import Unit

EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
OTHERS = [{"book": "hagan"}, {"order": [3, 2]}, {"form": "batch"}, {"learner": "adaline", "passes": 9}]


def runs(changes):
    return train(EXAMPLE, Perceptron()), train(EXAMPLE, configured(Perceptron(), changes))


@pytest.mark.parametrize("changes", OTHERS)
@pytest.mark.parametrize("stride", Unit)
def test_stepping_together_goes_only_forward_and_comes_back_the_same_way(changes, stride):
    pace, cursor = Pace(*runs(changes)), Cursor(stride=stride)
    path = [cursor]
    for _ in range(pace.steps_left(cursor)):
        path.append(pace.stepped(path[-1], 1))
    assert [pace.is_at_end(each) for each in path[-2:]] == [False, True]
    places = [[each.visit(run) for run in pace.runs] for each in path]
    assert all(list(visits) == sorted(visits) for visits in zip(*places, strict=True))
    for later, earlier in zip(path[1:], places, strict=False):
        assert [pace.stepped(later, -1).visit(run) for run in pace.runs] == earlier
    assert pace.moved(cursor, 3) == path[3]


@pytest.mark.parametrize("changes", OTHERS)
def test_a_step_by_update_skips_no_update_of_either_run(changes):
    pace, cursor, seen = Pace(*runs(changes)), Cursor(), set()
    while not pace.is_at_end(cursor):
        cursor = pace.stepped(cursor, 1)
        seen.add(pace.visit(cursor))
    assert seen == {int(visit) for run in pace.runs for visit in (*run.update_visits, run.visits)}


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ({}, ("", "")),
        ({"book": "haykin"}, ("Li Hang", "Haykin")),
        ({"form": "dual"}, ("Primal", "Dual")),
        ({"bias": False}, ("Use a bias: yes", "Use a bias: no")),
        ({"order": "shuffle"}, ("In turn (cyclic)", "Shuffled each epoch")),
        ({"lift": "product"}, ("Plain features", "+ x₁x₂")),
        ({"w0": "1,2"}, ("Start w: zeros", "Start w: (1, 2)")),
    ],
)
def test_set_ups_are_named_by_what_differs(changes, names):
    assert names_by_difference(Perceptron(), configured(Perceptron(), changes)) == names


def test_the_command_prints_both_runs(tmp_path, capsys):
    (table := tmp_path / "points.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    assert main(["compare", str(table), "--with", "eta=0.1", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)["runs"]
    assert [(run["name"], run["b"]) for run in printed] == [("η = 1", "-3"), ("η = 0.1", "-0.3")]
    assert main(["compare", str(table), "--with", "eta=1"]) == 2
    assert "the same" in capsys.readouterr().err
