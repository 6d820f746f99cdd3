"""What an exported chart says about itself, since it leaves its page behind."""

from perceptron_app.features.lessons.scenes.facts import FACTS, fact_meanings
from perceptron_app.features.train.tabs import shown_tab
from perceptron_app.i18n import tr, wording
from perceptron_app.state.results import Results
from perceptron_engine.document.document import Document, Page
from perceptron_engine.moons.studies import Study


def subject(document: Document) -> str:
    if document.page is Page.MOONS:
        return tr("Double moon")
    if document.page is Page.BAYES:
        return tr("Two Gaussians")
    return wording(document.board.title) or tr("Training")


def _key_facts(document: Document) -> tuple[str, ...]:
    if document.page is Page.BAYES:
        return "xi", "bayes_error", "bayes_risk"
    if document.page is Page.MOONS:
        if document.moons.study is Study.SEEDS:
            return "runs", "clean_runs", "median_error"
        return () if document.moons.study is Study.SWEEP else ("moon_epochs", "moon_updates", "test_error")
    if document.board.is_asking:
        return ()
    return shown_tab(document.board).facts or ("updates", "epochs", "w", "b")


def key_numbers(results: Results) -> str:
    """Those that are ready, as plain text."""
    document = results.document
    meanings = fact_meanings(document.page)
    values = {meanings[name]: FACTS[name](results) for name in _key_facts(document)}
    if document.page is Page.MOONS:
        setup = document.moons.setup
        if document.moons.study is Study.SWEEP:
            return f"r = {setup.radius:g}  ·  w = {setup.width:g}"
        if len(document.moons.setups) > 1:
            values = {
                f"{name} ({document.moons.names[document.moons.active]})": values[name] for name in values
            }
        values = {"d": f"{setup.distance:g}".replace("-", "−"), **values}
    return "  ·  ".join(f"{name}: {value}" for name, value in values.items() if value)
