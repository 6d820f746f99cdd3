"""All that is wrong with a lesson: in its text and fences, and in its formulas."""

from perceptron_app.i18n import explain, tr, wording
from perceptron_app.text.typeset import problems
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.lessons.scenes import Fault, Scene, Script


class FaultReason(Reason):
    FORMULA = "The formula {fault}"


def formula_faults(scene: Scene) -> list[Fault]:
    """In the present language. It typesets, so it is for the window's thread."""
    found = (problem for text in scene.shown_texts for problem in problems(wording(text)))
    return [Fault(scene.line, Refusal(FaultReason.FORMULA, fault=problem)) for problem in found]


def faults_in(script: Script) -> list[Fault]:
    faults = [*script.faults, *(fault for scene in script.scenes for fault in formula_faults(scene))]
    return sorted(faults, key=lambda fault: (fault.translation, fault.line))


def fault_text(fault: Fault) -> str:
    cause = explain(fault.cause)
    if fault.translation:
        return tr(
            "Line {line} of the translation ({language}): {cause}",
            line=fault.line,
            language=fault.translation,
            cause=cause,
        )
    return tr("Line {line}: {cause}", line=fault.line, cause=cause)
