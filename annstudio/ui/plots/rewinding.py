"""Takes the whole window back to an earlier epoch, following the pointer as fast as replay allows."""

import time
from functools import partial

from annstudio.model.project import Project
from annstudio.ui.core.studio import Studio

KEY = "rewind"
PATIENCE_SECONDS = 0.15
"""A replay that has taken this long gives way to a newer wish. A quicker one is shown first, so that a drag is live."""
SLOW_EPOCH_WORK = 2e7


class Rewinder:
    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._wanted = 0
        self._began = 0.0

    @property
    def epoch(self) -> int:
        """The one that is shown, or is about to be."""
        return self._wanted if self._studio.jobs.is_busy(KEY) else self._studio.project.run.epoch

    def go_to(self, epoch: int) -> None:
        studio, document = self._studio, self._studio.document
        if document.is_running:
            studio.pause()
        present = document.present.run
        first = document.timeline.first or present.position
        self._wanted = min(max(epoch, first[0]), present.epoch)
        if epoch > present.epoch or (self._wanted, 0) >= present.position or first >= present.position:
            studio.jobs.cancel(KEY)
            with studio.acting():
                document.rewind(None)
        elif not studio.jobs.is_busy(KEY) or time.monotonic() - self._began > PATIENCE_SECONDS:
            self._replay()
        self._explain_limit(epoch)

    def _explain_limit(self, epoch: int) -> None:
        if max(epoch, 0) < self._wanted:
            self._studio.say(f"This run can be rewound only as far as epoch {self._wanted:,}.")
        else:
            self._studio.changed.emit()

    def _replay(self) -> None:
        studio, document = self._studio, self._studio.document
        timeline, present, epoch = document.timeline, document.present, self._wanted
        self._began = time.monotonic()

        def show(past: Project) -> None:
            # Play, an edit or another project may have come meanwhile.
            if document.present is present and not document.is_running:
                with studio.acting():
                    document.rewind(past)
                    if self._wanted != epoch:
                        self._replay()

        slow = present.table.row_count * present.graph.size > SLOW_EPOCH_WORK
        studio.jobs.start(KEY, partial(timeline.project_at, (epoch, 0)), show, label="Rewinding" if slow else "")
