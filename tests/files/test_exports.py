import ctypes
import json
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from annstudio.files.exports.formats import FORMATS
from annstudio.model.build import starter_project
from annstudio.model.edits.structure import remove_links
from annstudio.model.errors import NotReadyError
from annstudio.model.project import Project
from tests.files.networks import HOSTILE, PLAIN, assert_agrees, random_project, raw_rows

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
STRICT = ["gcc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]


def unlinked():
    project = starter_project()
    return remove_links(project, range(project.graph.link_count))


def with_unseen_category():
    project = random_project(5)
    colour = project.table.column("colour")
    return replace(project, table=project.table.with_column(replace(colour, levels=("red", "green", "mauve"))))


PROJECTS = {
    **{f"random {seed}": lambda seed=seed: random_project(seed, HOSTILE if seed < 2 else PLAIN) for seed in range(5)},
    "unlinked": unlinked,
    "unseen category": with_unseen_category,
}


@pytest.fixture(params=PROJECTS)
def project(request):
    return PROJECTS[request.param]()


def exported(project, path):
    FORMATS[path.suffix].write(project, path)
    return path


def c_results(project, folder):
    library = folder / "network.so"
    subprocess.run([*STRICT, "-shared", "-fPIC", "-o", library, exported(project, folder / "n.c"), "-lm"], check=True)
    network = ctypes.CDLL(str(library))
    network.ann_category.restype, network.ann_class.restype = ctypes.c_double, ctypes.c_char_p
    results = []
    for row in raw_rows(project.table):
        cells = [
            cell if isinstance(cell, float) else network.ann_category(place, (cell or "").encode())
            for place, cell in enumerate(row.values())
        ]
        answers = (ctypes.c_double * len(project.encoding.targets))()
        outputs = (ctypes.c_double * len(project.graph.outputs))()
        assert network.ann_predict((ctypes.c_double * len(cells))(*cells), answers, outputs) == 0
        names = [network.ann_class(place, ctypes.c_double(answer)) for place, answer in enumerate(answers)]
        results.append(([name.decode() if name else a for name, a in zip(names, answers, strict=True)], list(outputs)))
    return results


def onnx_results(project, folder):
    import onnx
    import onnxruntime

    path = exported(project, folder / "network.onnx")
    model = onnx.load(path)
    onnx.checker.check_model(model, full_check=True)
    assert (model.ir_version, model.opset_import[0].version) == (8, 17)
    names, rows = {entry.key: json.loads(entry.value) for entry in model.metadata_props}, raw_rows(project.table)
    feed = {"numbers": np.array([[row[name] for name in names["numbers"]] for row in rows], float)}
    if names["categories"]:
        feed["categories"] = np.array([[row[name] or "" for name in names["categories"]] for row in rows], object)
    outputs, *answers = onnxruntime.InferenceSession(path).run(None, feed)
    return list(zip(zip(*answers, strict=True), outputs, strict=True))


@needs_gcc
def test_c_agrees_with_the_app(project, tmp_path):
    assert_agrees(project, c_results(project, tmp_path))


@needs_gcc
def test_c_runs_as_a_program_and_needs_nothing_but_libm(tmp_path):
    project = random_project(3)
    source = exported(project, tmp_path / "network.c")
    subprocess.run([*STRICT, "-fno-stack-protector", "-c", "-o", tmp_path / "network.o", source], check=True)
    needed = subprocess.check_output(["nm", "-u", tmp_path / "network.o"], text=True).split()[1::2]
    assert set(needed) <= {"exp", "tanh", "sin", "fmax", "memset", "_GLOBAL_OFFSET_TABLE_"}
    subprocess.run([*STRICT, "-O2", "-DANN_MAIN", "-o", tmp_path / "network", source, "-lm"], check=True)
    results = []
    for row in raw_rows(project.table):
        cells = ["" if cell is None else str(cell) for cell in row.values()]
        lines = subprocess.check_output([tmp_path / "network", *cells], text=True).splitlines()
        results.append((lines[:3], lines[3:]))
    assert_agrees(project, results)


def test_onnx_agrees_with_the_app(project, tmp_path):
    assert_agrees(project, onnx_results(project, tmp_path))


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_empty_network_is_refused_and_leaves_no_file(suffix, tmp_path):
    with pytest.raises(NotReadyError, match="no input"):
        exported(Project(), tmp_path / f"network{suffix}")
    assert not list(tmp_path.iterdir())
