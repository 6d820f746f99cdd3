import re
import threading

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtTest import QTest

from driver import LEFT
from lesson_texts import fence, script_in
from perceptron_app.export.plot_dialog import plot_pages
from perceptron_app.export.web import svg_pieces
from perceptron_app.features.lessons.scenes.facts import with_typeset_facts
from perceptron_app.features.lessons.scenes.presses import places
from perceptron_app.features.moons.trials import fan_of
from perceptron_app.features.train.exhibits import shown_exhibits, train_exhibits
from perceptron_app.features.train.page import Cards
from perceptron_app.features.train.tabs.trials import TRIALS
from perceptron_app.features.train.trials.histogram import Histogram, Quantity, written_error
from perceptron_app.features.train.trials.plane import on_plane, target_of
from perceptron_app.features.train.trials.state import shown_trials, trials_of
from perceptron_app.plot.chart import Kind
from perceptron_app.plot.layers.fan import Fan
from perceptron_app.state.presets import preset
from perceptron_app.state.results import Computation, ComputedResults
from perceptron_app.views.exhibits import Display, listed
from perceptron_engine.document.document import Document
from perceptron_engine.document.practice import Attempt
from perceptron_engine.moons.experiment import run_moons
from perceptron_engine.moons.studies import MoonLab
from perceptron_engine.repeats.results import run_trials
from perceptron_engine.repeats.square import square_plan
from perceptron_engine.rules.adaline import Adaline
from scenes import scene_in


def fans_in(figure):
    owners = {getattr(layer.draw, "__self__", None) for layer in figure.layers}
    return [owner for owner in owners if isinstance(owner, Fan)]


def chart(lab):
    return lab.panel("trials").widgets[0]


def pick_last_bar(lab):
    QTest.mouseClick(chart(lab), LEFT, pos=chart(lab).rect().bottomRight())
    lab.settle()


def test_example_2_1_takes_4_7_or_11_updates_and_ends_on_four_lines(lab):
    lab.tab("Trials")
    assert "6.5 updates on average From 4 to 11; median 7. All 1,000 converged." in lab.words
    assert "No order can take more than 117" in lab.words
    bars = chart(lab).chart.series[0]
    assert bars.x[bars.y > 0].tolist() == chart(lab).chart.ticks == [4, 7, 11]
    (fan,) = fans_in(lab.canvas.figure)
    assert sorted(fan.all.counts / 1000) == pytest.approx([1 / 8, 1 / 8, 1 / 4, 1 / 2], abs=0.03)
    drawn = "".join(
        re.findall(
            ">([^<]*)</text>",
            "".join(svg_pieces(shown_exhibits(lab.bench, Display())[0].paint, QSize(800, 540), 1)),
        )
    )
    assert sorted(re.findall(r"(\d{3})\s?runs", drawn)) == ["115", "134", "263", "488"]
    assert list(lab.panel("trials").vary.options) == ["orders", "starts"]
    assert not lab.visible(Cards)
    lab.tab("Log")
    assert lab.find(Cards).height() > 100
    assert not fans_in(lab.canvas.figure)


@pytest.mark.parametrize(
    ("name", "vary"), [("example-2-1", "orders"), ("example-2-1", "starts"), ("caltech", "points")]
)
def test_stepping_through_sets_up_each_run_of_the_bar_in_one_undo_step(lab, name, vary):
    board = preset(name)  # With its own seed, it may be the first run already.
    lab.bench.load(Document(board=board.with_settings(board.settings.but(seed=999))))
    lab.bench.look(runs=100)
    lab.tab("Trials")
    lab.choose(lab.panel("trials").vary, vary)
    if name == "caltech":
        lab.choose(lab.panel("trials").counted, "Updates")
    lab.activate()
    chart(lab).setFocus()
    lab.keys("Right")
    before, (trials, histogram, bar) = lab.bench.board, shown_trials(lab.bench)
    assert before.cursor.count == 0
    runs = np.flatnonzero(histogram.runs_in(bar))[:2]
    for index in runs:
        lab.tab("Trials")
        assert shown_trials(lab.bench).trials.updates.tolist() == trials.updates.tolist()
        before = lab.bench.board
        lab.click(lab.panel("trials").step)
        run = lab.bench.run.current
        assert (lab.bench.board.view.panel, run.updates) == ("log", trials.updates[index])
        assert [*map(float, run.final.w), float(run.final.b)] == pytest.approx(trials.lines[index])
    lab.bench.undo()
    assert (lab.bench.board.settings, lab.bench.board.dataset) == (before.settings, before.dataset)


def test_a_click_lights_a_bars_lines_and_a_second_puts_them_out(lab):
    lab.tab("Trials")
    pick_last_bar(lab)
    assert "249 runs took 11 updates." in lab.words
    assert fans_in(lab.canvas.figure)[0].lit.counts.sum() == 249
    pick_last_bar(lab)
    assert lab.bench.board.view.bar is None


def test_steps_recompute_nothing_and_a_drag_does(lab):
    lab.tab("Trials")
    fan = fans_in(lab.canvas.figure)
    lab.click("Step")
    assert fans_in(lab.canvas.figure) == fan
    lab.drag((1, 1), (1.5, 1.5), (2, 2))
    assert shown_trials(lab.bench).trials.plan.dataset == lab.bench.board.dataset
    assert fans_in(lab.canvas.figure) != fan


def test_a_job_that_follows_drags_finishes_and_then_the_newest_runs(lab):
    may_finish, started = threading.Event(), []

    def job(number):
        def work(reporter):
            started.append(number)
            may_finish.wait()
            return number

        return Computation("dragged", "", number, work, follows_drags=True)

    derived, *_ = [lab.bench.request(job(number)) for number in range(3)]
    currents = []
    derived.changed.connect(lambda: currents.append(derived.current))
    may_finish.set()
    lab.settle()
    assert 1 not in started
    assert [each for each in currents if each is not None] == [2]


def test_runs_that_do_not_converge_are_counted_apart(lab):
    lab.bench.edit_board(lab.bench.board.with_settings(lab.bench.board.settings.but(max_epochs=6)))
    lab.tab("Trials")
    trials = shown_trials(lab.bench).trials
    assert 0 < trials.converged_count < 1000
    assert f"{1000 - trials.converged_count} of 1,000 did not converge" in lab.words
    assert chart(lab).chart.series[0].y.sum() == trials.converged_count
    assert fans_in(lab.canvas.figure)[0].total == trials.converged_count


def test_fresh_points_draw_no_lines_among_these_points(lab):
    lab.bench.load(Document(board=preset("caltech")))
    lab.bench.look(runs=10)
    lab.tab("Trials")
    lab.choose(lab.panel("trials").vary, "points")
    assert not fans_in(lab.canvas.figure)
    assert "Novikoff" not in lab.words


def test_caltechs_preset_varies_the_points_and_runs_on_100_as_the_command_does(lab):
    lab.preset("Caltech: a random target line")
    lab.tab("Trials")
    panel = lab.panel("trials")
    assert panel.vary.value == "points"
    assert "10.53 % test error on average" in lab.words.replace("\N{NO-BREAK SPACE}", " ")
    lab.choose(panel.points, "100 points")
    assert len(lab.bench.board.dataset) == 100
    assert "All 1,000 converged." in lab.words
    trials, wanted = (
        shown_trials(lab.bench).trials,
        run_trials(square_plan(100, lab.bench.board.settings.but(seed=1)), 1000),
    )
    assert trials.updates.tolist() == wanted.updates.tolist()
    assert trials.updates.max() > 1000  # Past the usual epoch limit.
    lab.choose(panel.counted, "Updates")
    lab.bench.look(bar=float(trials.updates.max()))
    lab.settle()
    histogram, bar = shown_trials(lab.bench)[1:]
    for index in np.flatnonzero(histogram.runs_in(bar)):
        lab.tab("Trials")
        lab.click(lab.panel("trials").step)
        assert lab.bench.run.current.updates == trials.updates[index]
        if trials.updates[index] > 1000:
            break


def test_the_target_line_labels_the_points_and_an_opened_run_shows_its_error(lab):
    lab.bench.load(Document(board=preset("caltech")))
    lab.bench.look(runs=10, bar=0)
    lab.tab("Trials")
    board, told = lab.bench.board, []
    target = on_plane(lab.bench).backdrop
    assert np.sign(target.line.score(*board.dataset.points.T)).tolist() == board.dataset.labels.tolist()
    assert target_of(board.with_points(board.dataset)) is target_of(board.with_practice(Attempt())) is None
    pick_last_bar(lab)
    worst = written_error(shown_trials(lab.bench).trials.errors.max())
    lab.bench.told.connect(told.append)
    lab.click(lab.panel("trials").step)
    assert told[-1].endswith(f"It ends with a test error of {worst}.")
    assert target_of(lab.bench.board).paint in [layer.draw for layer in lab.canvas.figure.layers]
    lab.keys("End")
    lab.tab("Trials")
    assert f"Its test error: {worst} of the square" in on_plane(lab.bench).caption


def test_a_rule_with_no_test_of_convergence_counts_the_runs_with_no_point_wrong(lab):
    lab.bench.edit_board(lab.bench.board.with_settings(Adaline(eta="0.01")))
    lab.tab("Trials")
    assert "1,000 of 1,000 runs end with no point wrong" in lab.words
    assert "converge" not in lab.words


def test_xor_says_once_why_no_run_converges(lab):
    lab.bench.load(Document(board=preset("xor")))
    lab.bench.look(runs=10)
    lab.tab("Trials")
    assert "0 of 10 runs converged No line separates these points." in lab.words
    assert lab.words.count("converge") == 1
    assert on_plane(lab.bench).caption == "Every run stops at w = 0, which gives no line"


def test_the_line_of_the_run_on_show_is_named(lab):
    lab.tab("Trials")
    assert on_plane(lab.bench).caption == "Where the runs end"
    lab.click("Step")
    assert on_plane(lab.bench).caption.endswith("Bold line: this run, at update 1")


def test_the_lessons_histogram_reaches_the_bound(qapp):
    state = (scene := scene_in("li-hang", "How tight")).state
    *_, last = places(scene, ComputedResults(state))
    (exhibit,) = listed(TRIALS.content(ComputedResults(last.document), Display()))
    marks = {each.kind: each.x for each in exhibit.make().series if each.kind is not Kind.BARS}
    assert marks == {Kind.MARK: 15, Kind.CROSSING: 199}


def test_the_histogram_is_exported_by_name_with_its_summary(qapp):
    board = preset("example-2-1")
    results = ComputedResults(Document(board=board.but(view=board.view.but(panel="trials"))))
    exhibits = train_exhibits(results, Display())
    assert [name for name, _ in plot_pages(exhibits, "", "")] == ["Canvas", "Histogram", "This step"]
    assert all(figure in exhibits.listed()[-1].heading for figure in ("6.5", "From 4 to 11", "117"))


def test_practice_has_no_fan_and_no_trials(qapp):
    board = preset("example-2-1")
    board = board.but(view=board.view.but(panel="trials")).with_practice(Attempt())
    results = ComputedResults(Document(board=board))
    assert not fans_in(shown_exhibits(results, Display())[0].figure)
    assert results.request(trials_of(board)).value is None


def test_a_fence_chooses_the_trials_and_its_text_quotes_them(qapp):
    text = "# L\n\n## S\n\n" + fence(
        "preset: example-2-1", "tab: trials", "runs: 1000", "vary: orders", "bar: 7"
    )
    results = ComputedResults(script_in(text).scenes[-1].state)
    facts = "{mean_updates} {fewest_updates} {most_updates} {converged_runs}"
    assert with_typeset_facts(facts, results) == "6.5 4 11 1,000"
    assert fans_in(shown_exhibits(results, Display())[0].figure)[0].lit.counts.sum() == 263


def test_the_moons_fan_holds_the_line_of_the_run_on_show(qapp):
    lab = MoonLab(runs=3)
    run = run_moons(lab.setup)
    u, v, b = run.drawn_line(run.trace.final)
    fan = fan_of(ComputedResults(Document(moons=lab)))
    assert fan.all.lines[0] == pytest.approx(np.array([b, u, v]) / np.hypot(u, v))


def test_a_long_tail_goes_into_one_bar_and_no_run_is_lost(qapp):
    values = np.array([*range(10)] * 20 + [5000], float)
    histogram = Histogram(Quantity("updates"), values, values >= 0)
    bars, _, note = histogram.chart(None).series
    assert (bars.y.tolist(), note.name) == ([20] * 10 + [1], "last bar: 10 or more")
    assert histogram.next_run(histogram.bar_holding(5000), None) == 200
