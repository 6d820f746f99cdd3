"""The pictures and cards of the Bayes page."""

from functools import cache

from perceptron_app.export.exhibits import Card, ChartPlot, Display, Exhibits, FigurePlot, Row
from perceptron_app.i18n import tr
from perceptron_app.state.results import Results
from perceptron_engine.bayes.lab import AlongW, Aspect, BayesLab

from .figures import along_charts, bayes_bounds, bayes_figure
from .state import bayes_run_of
from .words import comparison, derivation


def along_w_plots(lab: BayesLab) -> tuple[ChartPlot, ChartPlot]:
    """The weighted densities, and the risk of each threshold."""
    threshold = AlongW(lab.gaussians).best if lab.threshold is None else lab.threshold
    charts = cache(lambda: along_charts(lab.gaussians))
    return (
        ChartPlot(lab.gaussians, lambda: charts()[0], threshold),
        ChartPlot(lab.gaussians, lambda: charts()[1], threshold),
    )


def bayes_exhibits(results: Results, display: Display) -> Exhibits:
    lab, name = results.document.bayes, tr("Two Gaussians")
    run = results.request(bayes_run_of(lab)).value
    figure = bayes_figure(lab, run, display.bounds.get(name, bayes_bounds(lab.gaussians)))
    main, beside = [Row([FigurePlot(name, figure)], 5)], []
    if display.card:
        main.append(Row([Card(tr("Results"), comparison(lab, run))], 2))
    if display.panel and lab.aspect is Aspect.DERIVATION:
        beside = [Row([Card(tr("Derivation"), derivation(lab.gaussians, lab.lines))])]
    elif display.panel:
        densities, risk = along_w_plots(lab)
        beside = [Row([densities], 6), Row([risk], 5)]
    return Exhibits(main, beside, main_share=0.52)
