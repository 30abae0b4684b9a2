"""Turn the kernels into one object file. This runs only in the child process that `warmup` starts."""

import os

import llvmlite.binding as llvm

from annstudio.engine import native
from annstudio.model.settings import Precision

# numba's functions take a place for their result and one for an exception. The kernels have neither.
C_ENTRY = """
declare i32 @"{inner}"(ptr, ptr, ptr)
define void @{entry}(ptr %job) {{
  %result = alloca ptr
  %exception = alloca ptr
  call i32 @"{inner}"(ptr %result, ptr %exception, ptr %job)
  ret void
}}
"""


def compile_kernels(precision: Precision) -> bytes:
    # numba would optimise each function again in every caller. Doing it once, below, is several times quicker.
    os.environ.update(NUMBA_OPT="0", NUMBA_DISABLE_JIT="0", ANNSTUDIO_PRECISION=precision)
    from annstudio.engine.kernels.language import translate
    from annstudio.engine.kernels.tasks import run

    name, assembly = translate(run)
    module = llvm.parse_assembly(assembly)
    module.link_in(llvm.parse_assembly(C_ENTRY.format(inner=name, entry=native.ENTRY)))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != native.ENTRY:
            value.linkage = llvm.Linkage.internal
    machine = native.target_machine()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))
