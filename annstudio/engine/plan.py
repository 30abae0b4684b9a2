"""Lay a graph out as blocks of units and dense panels of weights. The plan is data, so an edit compiles nothing."""

import ctypes
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from annstudio.engine.job import ACTIVATION_CODES, Block, Panel
from annstudio.model.arrays import Ints
from annstudio.model.graph import Graph


@dataclass(frozen=True, eq=False)
class Plan:
    """Slots hold the inputs, a constant 1 for the biases, then each block, padded to whole vectors."""

    blocks: ctypes.Array[Block]
    panels: ctypes.Array[Panel]
    first_output_block: int
    slot_count: int
    slots: Ints
    """Each unit's slot."""
    weight_count: int
    places: Ints
    """Where each entry of a weight vector lies among the panels; -1 if it takes no part in the sums."""
    active: Ints
    trainable: Ints


@lru_cache(maxsize=2)
def plan_of(graph: Graph, softmax_groups: tuple[range, ...], lanes: int) -> Plan:
    groups = _grouped_units(graph, softmax_groups)
    one_slot = len(graph.inputs)
    slots, block_of = np.arange(len(graph.units)), np.full(len(graph.units), -1)
    blocks, slot = [], padded(one_slot + 1, lanes)
    for number, units in enumerate(groups):
        slots[units], block_of[units] = slot + np.arange(len(units)), number
        activation = ACTIVATION_CODES[graph.units[units[0]].activation]
        blocks.append(Block(slot, len(units), padded(len(units), lanes), activation))
        slot += blocks[-1].width

    # One panel for each block's biases, and one for each pair of blocks with links between them.
    active = np.flatnonzero(graph.active)
    owner = graph.owner[active]
    from_slot = np.concatenate([slots[graph.source], np.full(len(graph.units), one_slot)])[active]
    from_block = np.concatenate([block_of[graph.source] + 2, np.zeros(len(graph.units), np.int64)])[active]
    span = len(blocks) + 2
    keys = np.concatenate([np.arange(len(blocks)) * span, block_of[owner] * span + from_block])
    pairs, panel_of = np.unique(keys, return_inverse=True)
    panel_of, (into, source) = panel_of[len(blocks) :], np.divmod(pairs, span)
    first, last = np.where(source == 0, one_slot, slot), np.where(source == 0, one_slot, 0)
    np.minimum.at(first, panel_of, from_slot)
    np.maximum.at(last, panel_of, from_slot)

    block_slot, size, width = np.array([(b.slot, b.size, b.width) for b in blocks], np.int64).reshape(-1, 3)[into].T
    count = last - first + 1
    starts = np.concatenate([[0], np.cumsum(count * width)])
    places = np.full(graph.size, -1)
    places[active] = (starts[:-1] - first * width - block_slot)[panel_of] + from_slot * width[panel_of] + slots[owner]
    learners = np.bincount(panel_of[graph.trainable[active]], minlength=len(pairs))
    fields = np.column_stack([first, count, starts[:-1], learners > 0, learners < count * size]).astype(np.int64)
    bounds = np.searchsorted(into, np.arange(len(blocks) + 1)).tolist()
    for number, block in enumerate(blocks):
        block.first_panel, block.end_panel = bounds[number : number + 2]
    return Plan(
        blocks=(Block * len(blocks))(*blocks),
        panels=(Panel * len(pairs)).from_buffer_copy(fields.tobytes()),
        first_output_block=sum(units[0] < graph.outputs.start for units in groups),
        slot_count=slot,
        slots=slots,
        weight_count=int(starts[-1]),
        places=places,
        active=active,
        trainable=np.flatnonzero(graph.trainable),
    )


def padded(count: int, lanes: int) -> int:
    return -(-count // lanes) * lanes


def _grouped_units(graph: Graph, softmax_groups: tuple[range, ...]) -> list[list[int]]:
    group_of = {unit: group.start for group in softmax_groups for unit in group}
    members: dict[tuple[int, int, str], list[int]] = {}
    for unit in range(graph.inputs.stop, len(graph.units)):
        key = int(graph.depth[unit]), group_of.get(unit, 0), graph.units[unit].activation
        members.setdefault(key, []).append(unit)
    return [units for _, units in sorted(members.items())]
