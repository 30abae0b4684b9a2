"""Run commands in this process."""

import json
from dataclasses import dataclass

from annstudio.cli.main import main


@dataclass
class Result:
    status: int
    out: str
    err: str


class Commands:
    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, *words):
        """Each text is split at its spaces; a path stays whole."""
        argv = [part for word in words for part in (word.split() if isinstance(word, str) else [str(word)])]
        self._capsys.readouterr()
        return Result(main(argv), *self._capsys.readouterr())

    def json(self, *words, status=0):
        result = self.run(*words, "--json")
        assert result.status == status, result.err
        return json.loads(result.out)

    def refusal(self, *words):
        result = self.run(*words)
        assert (result.status, result.out) == (2, "")
        (message,) = [line for line in result.err.splitlines() if not line.startswith("note: ")]
        return message
