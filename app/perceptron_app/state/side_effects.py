"""What to tell the user when an edit has also changed the set-up or ended their practice."""

from perceptron_app.i18n import tr
from perceptron_engine.document.board import Board
from perceptron_engine.rules.registry import switched, usual_kind


def side_effects(old: Board, new: Board) -> str:
    """Empty if nothing that the user chose was lost."""
    if old.practice_work and not new.practice_work:
        return tr("Practice starts afresh. Undo brings your answers back.")
    is_switched = type(new.settings) is not type(old.settings)
    if old.settings.fixed_bias is not None and new.settings.bias and is_switched:
        return tr(
            "“{new}” cannot keep the fixed threshold here, so b learns again. Ctrl+Z brings it back.",
            new=tr(new.settings.title),
        )
    if new.dataset.has_several_classes == old.dataset.has_several_classes:
        return ""
    if not new.dataset.has_several_classes:
        if is_switched:
            return tr("With two classes the learner is the perceptron. Ctrl+Z steps back to earlier set-ups.")
        return ""
    if old.rival and not new.rival:
        return tr("Only one learner takes three classes, so the comparison has ended. Ctrl+Z brings it back.")
    old_kind = usual_kind(old.dataset)
    for before, after in ((old.settings, new.settings), (old.rival, new.rival)):
        if before and after and type(before) is not type(after) and switched(after, old_kind) != before:
            return tr(
                "A third class needs the learner “{new}”, which has replaced “{old}” and its set-up. "
                "Ctrl+Z brings it back.",
                new=tr(after.title),
                old=tr(before.title),
            )
    return ""
