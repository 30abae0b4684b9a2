"""Save and export in the background, and ask before unsaved work is discarded."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QTimer

from annstudio.files.exports.formats import Format
from annstudio.files.opening import PROJECT_SUFFIX
from annstudio.files.stamp import stamp_of
from annstudio.files.weights.description import check_exportable
from annstudio.model.errors import StudioError
from annstudio.model.progress import Progress
from annstudio.ui.core.studio import Offer, Studio
from annstudio.ui.project_files.recent import remember
from annstudio.ui.project_files.state import FileState, project_name
from annstudio.ui.widgets.basics import STRETCH, button, column, enter_typed_text, label, row
from annstudio.ui.widgets.file_dialogs import ask_save_path
from annstudio.ui.widgets.panel import Dialog

Then: TypeAlias = Callable[[], object]
WRITING = "writing "
WAIT_MILLISECONDS = 30


class ChangedOutsideError(StudioError):
    pass


def save(studio: Studio, then: Then | None = None) -> None:
    """`then` follows only a save that succeeded."""
    if studio.document.path is None:
        save_as(studio, then)
    else:
        _write(studio, studio.document.path, then, overwrite=False)


def save_as(studio: Studio, then: Then | None = None) -> None:
    if path := ask_save_path(studio, "Save the project", project_name(studio), {PROJECT_SUFFIX: "Project"}):
        _write(studio, path, then, overwrite=True)


def export(form: Format, studio: Studio) -> None:
    check_exportable(studio.project)
    if path := ask_save_path(studio, f"Export as {form.name}", project_name(studio), {form.suffix: form.name}):
        write, saved = partial(form.write, studio.project, path), f"Exported {path.name}."
        studio.jobs.start(
            f"{WRITING}{path}", lambda _: write(), lambda _: studio.say(saved), label=f"Exporting {path.name}"
        )


def is_writing(studio: Studio) -> bool:
    return any(key.startswith(WRITING) for key in studio.jobs.labelled)


def when_safe(studio: Studio, then: Then) -> None:
    """Call `then` once there is no unsaved work, or the user has let it go. After Cancel it is never called."""
    enter_typed_text()
    if is_writing(studio):
        QTimer.singleShot(WAIT_MILLISECONDS, studio, partial(when_safe, studio, then))
    elif not studio.document.is_modified:
        then()
    elif not studio.shared(FileState).is_asking:
        studio.pause()
        UnsavedQuestion(studio, then).open()


class UnsavedQuestion(Dialog):
    def __init__(self, studio: Studio, then: Then) -> None:
        super().__init__(studio, "unsaved", "Unsaved changes")
        # Asking again afterwards catches edits that were made during a slow save.
        save_first = partial(save, studio, partial(when_safe, studio, then))
        keep = button("Save", partial(self._answer, save_first), name="unsaved.save")
        discard = button("Don't save", partial(self._answer, then), name="unsaved.discard")
        cancel = button("Cancel", self.reject, name="unsaved.cancel")
        for choice in (keep, discard, cancel):
            choice.setAutoDefault(True)
        keep.setDefault(True)
        question = label(f"Save the changes to {project_name(studio)[:80]}?", "title", wrap=True)
        warning = label("Otherwise your edits and training will be lost.", "muted")
        answers = row(discard, STRETCH, cancel, keep, margins=(0, 12, 0, 0))
        self.setLayout(column(question, warning, answers, margins=(20, 18)))
        self.setMinimumWidth(round(400 * studio.theme.zoom))
        keep.setFocus()
        studio.shared(FileState).is_asking = True

    def done(self, result: int) -> None:
        self._studio.shared(FileState).is_asking = False
        super().done(result)

    def _answer(self, action: Then) -> None:
        self.accept()
        # The action may close the window or open another dialog, so this one must be out of the way first.
        QTimer.singleShot(0, self._studio, action)


def _write(studio: Studio, path: Path, then: Then | None, *, overwrite: bool) -> None:
    document, stamps = studio.document, studio.shared(FileState).stamps
    saved = f"Saved {path.name}."
    if document.is_rewound:
        saved = f"Saved {path.name} as shown, at epoch {document.project.run.epoch:,}. Undo brings back the later ones."
    project, file = document.settled(), document.file
    document.claim(path)
    studio.sync()

    def work(on_progress: Progress) -> None:
        from annstudio.files.project.archive import save_project

        if not overwrite and stamps.get(path) and stamp_of(path) not in (None, stamps[path]):
            raise ChangedOutsideError(
                f"{path.name} was changed by another program after you opened it, so it has not been overwritten."
            )
        save_project(project, path, on_progress)
        stamps[path] = stamp_of(path)

    def done(_: None) -> None:
        remember(path)
        with studio.acting():
            file.path, file.saved = path, project
        studio.say(saved)
        if then:
            then()

    def refused(problem: StudioError) -> None:
        offers = [Offer("Save as…", lambda: save_as(studio, then))]
        if isinstance(problem, ChangedOutsideError):
            offers.append(Offer("Overwrite", lambda: _write(studio, path, then, overwrite=True)))
        studio.notify(f"{problem} Your work is still open here.", *offers, is_problem=True)

    studio.jobs.start(f"{WRITING}{path}", work, done, label=f"Saving {path.name}", refused=refused)
