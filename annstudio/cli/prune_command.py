"""`annstudio prune PROJECT`"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from annstudio.analysis.pruning.path import prune
from annstudio.analysis.pruning.saliency import Method, weight_count
from annstudio.cli.destinations import check_destination
from annstudio.cli.export_command import write_export
from annstudio.cli.output import note, print_json, print_scores, progress, scores_of
from annstudio.cli.reading import open_model
from annstudio.files.opening import FileKind, kind_of
from annstudio.files.project.archive import save_project
from annstudio.model.edits.training import after_edit
from annstudio.model.errors import StudioError
from annstudio.model.words import counted


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, help="a trained project")
    methods = "by size, Optimal Brain Damage or Optimal Brain Surgeon"
    parser.add_argument("--method", required=True, choices=[method.value for method in Method], help=methods)
    parser.add_argument("--keep", required=True, metavar="N", type=int, help="the most weights to leave, biases too")
    parser.add_argument("--retrain", action=BooleanOptionalAction, default=True, help="train again after each cut")
    parser.add_argument("--export", metavar="W.json", type=Path, help="write the weights file, or .py, .c or .onnx")
    parser.add_argument("--save", metavar="P.ann", type=Path, help="write the pruned project")


def run(args: Namespace) -> int:
    if kind_of(args.project) is not FileKind.PROJECT:
        raise StudioError(
            f"{args.project.name} is not a project, and pruning needs both a network and its rows. "
            "Make one with 'annstudio train DATA --save P.ann'."
        )
    check_destination(args.save)
    check_destination(args.export, args.project, args.save)
    project = open_model(args.project)
    with progress("Pruning") as on_progress:
        pruned = after_edit(
            project, prune(project, Method(args.method), args.keep, retrain=args.retrain, on_progress=on_progress)
        )
    if args.save:
        save_project(pruned, args.save)
    if args.export:
        write_export(pruned, args.export)
    before, after, scores = weight_count(project), weight_count(pruned), scores_of(pruned)
    if args.json:
        print_json({"weights_before": before, "weights_after": after, **scores})
    else:
        print(f"Kept {after:,} of {counted(before, 'weight')}, and {counted(len(pruned.graph.hidden), 'hidden unit')}.")
        print_scores(scores)
    if after < min(args.keep, before):
        note(f"Fewer than {args.keep:,} weights are left: the last cut left a unit unconnected, and it was removed.")
    return 0
