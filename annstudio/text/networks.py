"""A network's shape in words."""

from annstudio.model.network.build import architecture_of
from annstudio.model.network.graph import Graph
from annstudio.model.project import Project
from annstudio.model.settings import SETTINGS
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


def changes_to_suit(before: Project, after: Project) -> str:
    """What had to change when a network was put on another table. Empty if nothing did."""
    new = dict.fromkeys(each for each in after.output_activations if each not in before.output_activations)
    changes = [f"the output activation is now {listed(new)}"] if new else []
    for name, option in SETTINGS.items():
        if (value := getattr(after.settings, name)) != getattr(before.settings, name):
            changes.append(f"{option.label} is now {option.kind.format(value)}")
    return f"Your network was kept, but {listed(changes)}." if changes else ""
