"""What Windows does in its own way. Each test runs a new process, as a shell would."""

import os
import subprocess
import sys

import pytest

from annstudio.cli.main import BAD_INPUT, BROKEN_PIPE


def run(script, **options):
    return subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True, **options)


def test_a_closed_pipe_ends_a_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = run("import sys, annstudio.cli.main as m; sys.exit(m.main(['logic', 'A and B']))", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (BROKEN_PIPE, "")


@pytest.mark.parametrize(("filename", "status"), [(None, BROKEN_PIPE), ("what?.csv", BAD_INPUT)])
def test_an_invalid_argument_on_windows_is_a_closed_pipe_unless_it_names_a_file(filename, status):
    script = (
        "import errno, sys, annstudio.cli.main as m\n"
        f"def fail(words): raise OSError(errno.EINVAL, 'Invalid argument', {filename!r})\n"
        "m._dispatch, sys.platform = fail, 'win32'\n"
        "sys.exit(m.main([]))\n"
    )
    assert run(script).returncode == status


def test_a_command_that_draws_has_letters_to_draw_with():
    script = (
        "import os\n"
        "os.environ.pop('QT_QPA_FONTDIR', None)\n"
        "from annstudio.ui.app.offscreen import start_drawing\n"
        "start_drawing()\n"
        "from PySide6.QtGui import QFont, QFontMetrics\n"
        "metrics = QFontMetrics(QFont())\n"
        "assert metrics.horizontalAdvance('i') < metrics.horizontalAdvance('W'), 'every letter is the same box'\n"
    )
    result = run(script)
    assert result.returncode == 0, result.stderr
