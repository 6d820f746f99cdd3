"""A lesson or a run as a file to take home."""

from functools import partial

from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.scenes.faults import fault_text, faults_in
from perceptron_app.i18n import language, speaking
from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.lessons.scenes import Script

from .pdf_slides import pdf_slides
from .web_page import web_page


class TakeHomeReason(Reason):
    FAULTS = "Nothing was exported. Mend these first:\n{faults}"
    NO_SCENES = "The lesson has no scenes. Begin one with a line like “## Title”."


def take_home(
    title: str, script: Script, suffix: str, window: WindowThread, progress: Progress, code: str = ""
) -> bytes:
    """The file's content. `suffix` is .html or .pdf. `code` is its language, if that is not the user's."""
    with speaking(code or language()):
        faults = window.call(partial(faults_in, script), partial(progress, 0))
        if script.scenes and not faults:
            return (pdf_slides if suffix == ".pdf" else web_page)(title, script.scenes, window, progress)
    if faults:
        raise Refusal(TakeHomeReason.FAULTS, faults="\n".join(map(fault_text, faults)))
    raise Refusal(TakeHomeReason.NO_SCENES)
