import pytest

from perceptron_engine.moons.experiment import MoonSetup, run_moons
from perceptron_engine.moons.playing import Moment, corrections_by, moment_after, next_moment


def moments(*runs):
    shown = [Moment(0)]
    while shown[-1].epoch < max(run.trace.epochs for run in runs):
        shown.append(next_moment(runs, shown[-1]))
    return shown


@pytest.mark.parametrize("epochs", [50, 2000])
def test_play_begins_one_correction_at_a_time_and_ends_within_a_hundred_steps(epochs):
    run = run_moons(MoonSetup(distance=-4, epochs=epochs))
    made = [run.corrections_at(*moment) for moment in moments(run)]
    assert made[:13] == list(range(13))
    assert made == sorted(set(made))
    assert made[-1] == run.trace.updates
    assert len(made) < 100


def test_a_compared_run_waits_at_the_end_of_its_epoch():
    short, long = (run_moons(MoonSetup(distance=distance)) for distance in (1, -4))
    shown = moments(short, long)
    assert shown == moments(long)
    assert [short.corrections_at(*moment) for moment in shown[:9]] == [0, 1, 2, 3, 4, 5, 6, 6, 6]


def test_every_correction_has_its_moment_and_more_than_all_is_the_end():
    runs = [run_moons(MoonSetup(distance=-4, epochs=3))]
    counts = list(range(runs[0].trace.updates + 1))
    found = [moment_after(runs, count) for count in counts]
    assert [runs[0].corrections_at(*moment) for moment in found] == counts
    assert [corrections_by(runs, moment) for moment in found] == counts
    assert moment_after(runs, 10**12) == Moment(3)
