"""Random formulas, each with its own slow evaluator that shares nothing with the product."""

from dataclasses import dataclass
from itertools import product

from hypothesis import settings
from hypothesis import strategies as st

from annstudio.analysis.logic.formula import function_of
from annstudio.analysis.logic.networks import formula_table
from annstudio.analysis.logic.parser import parse
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.settings import Settings

quick = settings(max_examples=80, deadline=None, derandomize=True, database=None)

BINARY = [
    (["and", "AND", "&", "&&", "∧"], lambda a, b: a and b),
    (["or", "Or", "|", "||", "∨", "+"], lambda a, b: a or b),
    (["xor", "XOR", "^", "⊕"], lambda a, b: a != b),
    (["nand", "NAND", "⊼"], lambda a, b: not (a and b)),
    (["nor", "⊽"], lambda a, b: not (a or b)),
    (["implies", "->", "→", "=>"], lambda a, b: b or not a),
    (["iff", "IFF", "<->", "↔"], lambda a, b: a == b),
]


@dataclass
class Sample:
    text: str
    value: object

    def table(self, variables):
        rows = product([False, True], repeat=len(variables))
        return "".join(str(int(self.value(dict(zip(variables, row, strict=True))))) for row in rows)


@st.composite
def _compound(draw, parts):
    kind = draw(st.integers(0, 9))
    if kind < len(BINARY):
        (spellings, rule), a, b = BINARY[kind], draw(parts), draw(parts)
        return Sample(f"({a.text} {draw(st.sampled_from(spellings))} {b.text})", lambda v: rule(a.value(v), b.value(v)))
    if kind == 7:
        a, pattern = draw(parts), draw(st.sampled_from(["!{}", "~{}", "not {}", "¬{}", "({})'"]))
        return Sample(pattern.format(a.text), lambda v: not a.value(v))
    items = draw(st.lists(parts, min_size=1, max_size=4))
    listed = ", ".join(item.text for item in items)
    if kind == 8:
        return Sample(f"majority({listed})", lambda v: 2 * sum(item.value(v) for item in items) >= len(items))
    return Sample(f"Parity({listed})", lambda v: sum(item.value(v) for item in items) % 2 == 1)


_leaves = [Sample(name, lambda v, name=name: v[name]) for name in ("A", "B", "C", "y", "x1", "rain")]
_leaves += [Sample("0", lambda v: False), Sample("1", lambda v: True)]
samples = st.recursive(st.sampled_from(_leaves), _compound, max_leaves=14)


def project_of(text):
    return new_project(formula_table(text, function_of(parse(text))), Architecture(), Settings())
