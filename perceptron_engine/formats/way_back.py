"""Writes the grades and the feedback, and never over or among the files that were read."""

import os
from collections.abc import Iterable
from pathlib import Path, PurePath

from perceptron_engine.base.reasons import Reason, Refusal

from .homework_files import require_new_or_empty, write_folder
from .storage import not_written, require_clear_of_sets, require_no_set, write_atomically


class InputReason(Reason):
    IS_INPUT = "{name} is read by this command. Choose another name."
    IN_INPUT = "{name} would be among the files that this command reads. Choose another folder."


def require_apart(target: Path, inputs: Iterable[Path], field: str = "") -> None:
    """Refuses a target that is one of the inputs, lies in one, or would harm a set of homework."""
    try:
        real, sources = Path(os.path.realpath(target)), [each for each in inputs if each.exists()]
        if real.exists() and not real.is_char_device() and any(map(real.samefile, sources)):
            raise Refusal(InputReason.IS_INPUT, field, name=real.name)
        if any(folder.samefile(source) for folder in real.parents if folder.is_dir() for source in sources):
            raise Refusal(InputReason.IN_INPUT, field, name=real.name)
        require_clear_of_sets(real)
    except OSError as error:
        raise Refusal(
            not_written(target, error).reason, field, name=target.name, cause=error.strerror
        ) from None


def write_back(
    inputs: list[Path],
    grades: tuple[Path, bytes] | None = None,
    feedback: tuple[Path, Iterable[tuple[PurePath, bytes]]] | None = None,
) -> None:
    """Each comes with its place. Both places are checked before either is written."""
    files = list(feedback[1]) if feedback else []
    if feedback:
        require_apart(feedback[0], inputs, "feedback")
        require_new_or_empty(feedback[0], "feedback")
    if grades:
        require_apart(grades[0], inputs, "grades")
        require_no_set(grades[0])
        write_atomically(grades[0], [grades[1]])
    if feedback:
        write_folder(feedback[0], files)
