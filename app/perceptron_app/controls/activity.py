"""Progress and Cancel, for jobs that take long enough to notice."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy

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
