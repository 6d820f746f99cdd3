"""Progress and Cancel, for jobs that take long enough to notice."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QWidget

from perceptron_app import theme
from perceptron_app.i18n import tr
from perceptron_app.state.worker import Job, Worker

from .basic import button, label, row

_NOTICEABLE_SECONDS = 0.4


class Activity(QFrame):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._worker = worker
        self._job: Job | None = None
        self.title = label(kind="quiet")
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.bar.setMaximumWidth(theme.current().px(120))
        self.cancel = button(tr("Cancel"), self._cancel, kind="plain")
        self._row = row(self.title, self.bar, self.cancel, None)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._poll)
        worker.jobs_changed.connect(self._poll)
        self._show(None)
        self._poll()

    def _cancel(self) -> None:
        if self._job:
            self._worker.cancel(self._job)

    def _poll(self) -> None:
        jobs = [job for job in self._worker.jobs.values() if job.title]
        if bool(jobs) != self._timer.isActive():
            self._timer.start() if jobs else self._timer.stop()
        slow = [job for job in jobs if time.monotonic() - job.started > _NOTICEABLE_SECONDS]
        if slow or self._job:  # The quick jobs of a drag change nothing.
            self._show(slow[-1] if slow else None)

    def _show(self, job: Job | None) -> None:
        self._job = job
        for part in (self.title, self.bar, self.cancel):
            part.setVisible(self._job is not None)
        if self._job:
            self.title.setText(tr(self._job.title))
            self.bar.setValue(round(1000 * self._job.share))


class FloatingActivity(Activity):
    """The progress display, floating at the top of the window so that it does not shift the layout."""

    def __init__(self, worker: Worker, over: QWidget) -> None:
        super().__init__(worker)
        self.setParent(over)
        self.setObjectName("box")
        self._row.setContentsMargins(*[theme.current().px(5)] * 4)
        self._show(self._job)

    def _show(self, job: Job | None) -> None:
        super()._show(job)
        if over := self.parentWidget():
            self.setVisible(self._job is not None)
            self.resize(self._row.sizeHint())
            self.move((over.width() - self.width()) // 2, theme.current().px(4))
            self.raise_()
