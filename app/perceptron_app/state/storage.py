"""Writing a file so that a crash or a full disk leaves the old one whole."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QIODevice, QSaveFile

from perceptron_engine.reasons import Reason, Refusal


class StorageReason(Reason):
    NOT_WRITTEN = "{name} could not be written ({cause}). Any earlier file of that name is unchanged."


def write_atomically(path: Path, pieces: Iterable[bytes]) -> None:
    file = QSaveFile(str(path))
    if file.open(QIODevice.OpenModeFlag.WriteOnly):
        try:
            is_whole = all(file.write(piece) == len(piece) for piece in pieces)
        except BaseException:
            file.cancelWriting()
            file.commit()  # After cancelling, this removes the partial file.
            raise
        cause = file.errorString()
        if not is_whole:
            file.cancelWriting()
        if file.commit():
            return
        if not is_whole:
            raise Refusal(StorageReason.NOT_WRITTEN, name=path.name, cause=cause)
    raise Refusal(StorageReason.NOT_WRITTEN, name=path.name, cause=file.errorString())
