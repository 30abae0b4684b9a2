"""A network's shape in words."""

from annstudio.model.network.build import architecture_of
from annstudio.model.network.graph import Graph
from annstudio.model.words import counted, listed


def layer_sizes(graph: Graph) -> str:
    return "-".join(map(str, (len(graph.inputs), *architecture_of(graph).hidden, len(graph.outputs))))


def network_sentence(graph: Graph) -> str:
    parts = [counted(len(graph.inputs), "input")]
    for units, noun in ((graph.hidden, "hidden unit"), (graph.outputs, "output")):
        kinds = listed(dict.fromkeys(graph.units[unit].activation.value for unit in units))
        parts.append(counted(len(units), noun) + (f" ({kinds})" if kinds else ""))
    skips = ", some of which skip a layer" if architecture_of(graph).shortcuts else ""
    return f"{listed(parts)}, joined by {counted(graph.link_count, 'link')}{skips}."
