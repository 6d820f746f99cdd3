"""The Double moon page's views: the moons, the result, and a view for each tab."""

from collections.abc import Callable
from functools import partial
from typing import Any

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Role
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.exhibits import ChartExhibit, Display, FigureExhibit, Row
from perceptron_app.views.experiment import WordsPanel
from perceptron_app.views.view import Arrangement, View, results_card
from perceptron_engine.document.document import Document
from perceptron_engine.moons.playing import Moment
from perceptron_engine.moons.studies import Study

from .charts import learning_chart
from .figures import Marks, farthest_point, moon_bounds, moon_figure, untrained_figure
from .live import ON_PAPER, Live, LiveMoons, MoonsView
from .scoreboard import ScoreboardPanel, scoreboard
from .state import MoonBench, active_trial, curve_of, ready_trials, shown_moment
from .study_panel import StudyPanel
from .sweep import sweep_card, sweep_content, sweep_panel
from .trials import fan_of, trials_card, trials_content, trials_panel
from .words import Trials, puzzles, result, results_table, setup_label, which_setup

_Content = Callable[[Results, Display], list[Row]]


def _moons(results: Results, display: Display, live: Live = ON_PAPER) -> list[Row]:
    lab, trials = results.document.moons, ready_trials(results)
    bounds, exhibits = moon_bounds(live.framed or lab.setups), []
    for letter, name, setup in zip("AB", lab.names, lab.setups, strict=False):
        label = setup_label(name, setup, lab.setups) if live.names_setup else ""
        dragged = setup if display.is_live else None
        marks = Marks(label, live.states_result, STUDIES[lab.study].takes_cards_room, dragged)
        if trial := trials.get(name):
            has_fan = lab.study is Study.SEEDS and name == lab.names[lab.active]
            fan = fan_of(results) if has_fan else None
            figure = moon_figure(trial.run, shown_moment(lab, results), bounds, marks, fan)
            if lab.study is Study.PUZZLES:
                figure.add(Role.LABELS, farthest_point, run=trial.run)
        else:
            figure = untrained_figure(setup, bounds, marks)
        exhibits.append(FigureExhibit(f"{tr('Double moon')} {letter}", figure, MoonsView))
    return [Row(exhibits)]


def _show_epoch(bench: Workbench, epoch: float) -> None:
    MoonBench.of(bench).show_epoch(round(epoch))


def _curves(results: Results, display: Display) -> list[Row]:
    names = results.document.moons.names
    curves = {name: curve for index, name in enumerate(names) if (curve := curve_of(results, index))}
    runs = tuple((name, curve.run) for name, curve in curves.items())
    epoch = shown_moment(results.document.moons, results).epoch
    tip = tr("The mean of (desired − output)² in each epoch. Click to go there.")
    chart = ChartExhibit(runs, partial(learning_chart, curves), epoch, _show_epoch, tip=tip)
    return [Row([chart])] if runs else []


def _about_the_runs(results: Results, write: Callable[[Trials, Moment], str]) -> list[Row]:
    trials, active = ready_trials(results), active_trial(results)
    if active.value is None:
        return []
    return results_card(write(dict(trials), shown_moment(results.document.moons, results)), active.problem)


def _result(results: Results, display: Display) -> list[Row]:
    """The Learners tab has the book's figure already."""
    with_book = results.document.moons.study is not Study.LEARNERS
    return _about_the_runs(results, partial(result, with_book=with_book))


def _all_figures(results: Results, display: Display) -> list[Row]:
    return _about_the_runs(results, results_table)


def _puzzles(results: Results, display: Display) -> list[Row]:
    lab, active = results.document.moons, active_trial(results)
    return results_card(which_setup(lab) + puzzles(active.value.run), active.problem) if active.value else []


def _view(id: str, title: Callable[[], str], content: _Content, **more: Any) -> View:
    return View(id=id, title=title, content=content, inputs=lambda results: results.document.moons, **more)


def _of_many_runs(
    id: str, title: Callable[[], str], content: _Content, card: _Content, panel: Callable[..., StudyPanel]
) -> View:
    summary = _view(f"{id}-summary", lambda: tr("Results"), card)
    return _view(id, title, content, panel=panel, takes_cards_room=True, card=summary)


RESULT = _view("moon-result", lambda: tr("Results"), _result)
MOONS = _view("moons", lambda: tr("Double moon"), _moons, panel=LiveMoons, card=RESULT)
ALL_FIGURES = _view("moon-numbers", lambda: tr("All figures"), _all_figures, panel=WordsPanel)
STUDIES = {
    Study.RUN: _view("learning-curves", lambda: tr("Learning curve"), _curves, card=RESULT, only_looks=True),
    Study.LEARNERS: _view(
        "moon-learners", lambda: tr("Learners"), scoreboard, panel=ScoreboardPanel, card=RESULT
    ),
    Study.SEEDS: _of_many_runs("seeds", lambda: tr("Trials"), trials_content, trials_card, trials_panel),
    Study.SWEEP: _of_many_runs("sweep", lambda: tr("By distance"), sweep_content, sweep_card, sweep_panel),
    Study.PUZZLES: _view("puzzles", lambda: tr("Two puzzles"), _puzzles),
}


def moon_arrangement(document: Document, keeps_moons: bool = False) -> Arrangement:
    """The moons get the room. The rest goes beside one set-up, or under two.

    The charts of many runs take their place, unless it `keeps_moons`.
    """
    lab = document.moons
    study, curves = STUDIES[lab.study], STUDIES[Study.RUN]
    if study.takes_cards_room:
        return (
            Arrangement(MOONS, None, study, 0.5) if keeps_moons else Arrangement(study, study.card, None, 0.6)
        )
    if lab.study is Study.PUZZLES:
        return Arrangement(MOONS, study, curves, 0.55, heights=(1, 4, 2))
    if lab.study is Study.LEARNERS:
        return Arrangement(MOONS, RESULT, study, 0.6, heights=(1, 1, 2))
    if len(lab.setups) > 1:
        return Arrangement(MOONS, RESULT, curves, 1, heights=(3, 2, 2), under=(RESULT, curves))
    return Arrangement(MOONS, RESULT, curves, 0.68, heights=(1, 1, 1))
