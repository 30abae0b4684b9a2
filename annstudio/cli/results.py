"""What the commands that end with a network do with it: write it where asked, and give its scores."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from annstudio.cli.export_command import write_export
from annstudio.cli.output import print_json, print_table, progress
from annstudio.engine.metrics import evaluate
from annstudio.model.data.table import Split
from annstudio.model.project import Project
from annstudio.text.scores import PART_NAMES, error_text, percent, whole


def add_result_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--export", metavar="W.json", type=Path, help="write the weights, or any form of export")
    parser.add_argument("--save", metavar="P.ann", type=Path, help="write the project, with its data and its run")


def give_results(project: Project, args: Namespace, summary: str, facts: dict[str, object]) -> None:
    """The scores follow `summary`, or join `facts` in the JSON."""
    if args.save:
        from annstudio.files.project.archive import save_project

        save_project(project, args.save)
    if args.export:
        write_export(project, args.export)
    with progress("Scoring") as on_progress:
        evaluation = evaluate(project, on_progress=on_progress)
    scores = {part: evaluation.score(part) for part in Split}
    if args.json:
        plain = {part: s and {"rows": s.rows, "error": s.error, "accuracy": s.accuracy} for part, s in scores.items()}
        print_json(facts | {part.name.lower(): score for part, score in plain.items()})
    else:
        found = {PART_NAMES[part]: score for part, score in scores.items() if score}
        rows = [(name, whole(s.rows), error_text(s.error), percent(s.accuracy)) for name, s in found.items()]
        print(summary)
        print_table([("", "Rows", "Error", "Accuracy"), *rows])
