"""Winnability of one table under many orders of its unseen cards, in one call of compiled code.

A sweep (see `search.py`) fills every layer even if its first choice of moves wins. A probe is depth-first: it
expands the best queued state of each layer in turn, then restarts from the first layer, until it wins or
every queue is empty.
"""

from collections.abc import Sequence

import numpy as np

from engine.table import Table

from .expand import expand_layer
from .jit import compile_entry_point, compile_inline
from .play import clear_pyramid_kings, clear_talon_kings
from .problem import SearchProblem
from .records import INFINITE_MOVE_COUNT, PROGRESS_DTYPE, STATE_DTYPE, Array, Progress, Rules
from .relaxation import relax_table
from .talon import set_rank

_LOST, _WON, _UNRESOLVED = range(3)


def probe_table(table: Table, orders: Sequence[Sequence[int]], budget: int) -> list[bool | None]:
    problem, first_unseen = SearchProblem(table, shortest=False), len(table.deck) - len(orders[0])
    talon_indexes = np.array(
        [problem.talon.index(card) for card in range(first_unseen, len(table.deck))], np.int64
    )
    ranks, results = np.array(orders, np.int64), np.empty(len(orders), np.int64)
    states, scratch, progress = (
        np.empty(budget + 1, STATE_DTYPE),
        np.empty(2, STATE_DTYPE),
        np.zeros(1, PROGRESS_DTYPE)[0],
    )
    buckets = np.empty(1 << budget.bit_length(), np.int32)
    queues = np.empty((len(table.deck) - len(table.discard) + 2, budget + 2), np.int64)
    buffers = (states, buckets, scratch, queues, progress)

    def run_probes(start: int, stop: int) -> None:
        _probe_permutations(
            problem.rules,
            problem.matchings,
            problem.root,
            talon_indexes,
            ranks[start:stop],
            results[start:stop],
            *buffers,
        )

    run_probes(0, 1)
    # If the pyramid can't be cleared even with every other card reachable, every order loses.
    if (
        results[0] == _UNRESOLVED
        and (relaxed_table := relax_table(table)) != table
        and probe_table(relaxed_table, [()], budget) == [False]
    ):
        return [False] * len(orders)
    run_probes(1, len(orders))
    return [None if result == _UNRESOLVED else result == _WON for result in results.tolist()]


@compile_entry_point
def _probe_permutations(
    rules: Rules,
    matchings: Array,
    root: Array,
    talon_indexes: Array,
    orders: Array,
    results: Array,
    states: Array,
    buckets: Array,
    scratch: Array,
    queues: Array,
    progress: Progress,
) -> None:
    """Write the result for each of `orders` to `results`.

    `queues` has one row per layer. A row starts with its state count, followed by one integer per state, with
    the priority in the high bits and the index into `states` in the low bits. Each order assigns ranks to the
    cards at `talon_indexes` in the start state `root[0]`. `buckets` is the hash table of `states`.
    """
    for order_index in range(len(orders)):
        states[0] = root[0]
        for card in range(len(talon_indexes)):
            set_rank(states[0], talon_indexes[card], orders[order_index, card])
        clear_pyramid_kings(rules, states[0])
        clear_talon_kings(rules, states[0])
        for bucket in range(len(buckets)):
            buckets[bucket] = -1
        for depth in range(len(queues)):
            queues[depth, 0] = 0
        progress.limit, progress.lower_bound, progress.size, progress.quota = (
            INFINITE_MOVE_COUNT,
            INFINITE_MOVE_COUNT,
            1,
            len(states) - 1,
        )
        queues[0, 0], queues[0, 1], depth, expanded_count = 1, 0, 0, 0
        while (
            expanded_count < progress.size
            and progress.limit == INFINITE_MOVE_COUNT
            and progress.lower_bound == INFINITE_MOVE_COUNT
        ):
            if queues[depth, 0]:
                first_child, next_queue, expanded_count = progress.size, queues[depth + 1], expanded_count + 1
                best = _pop_best_state(queues[depth])
                order = queues[depth][best : best + 1]
                expand_layer(rules, matchings, states, order, states, buckets, scratch, progress)
                for child in range(first_child, progress.size):
                    next_queue[0] += 1
                    next_queue[next_queue[0]] = states[child].priority << 32 | child
            depth = depth + 1 if depth + 2 < len(queues) else 0
        results[order_index] = (
            _WON
            if progress.limit < INFINITE_MOVE_COUNT
            else _LOST
            if progress.lower_bound == INFINITE_MOVE_COUNT
            else _UNRESOLVED
        )


@compile_inline
def _pop_best_state(queue: Array) -> int:
    """Pop the highest-priority state from `queue`.

    Return the index of the unused `queue` element in which the popped state's index is now stored.
    """
    last, best = queue[0], 1
    for slot in range(2, last + 1):
        if queue[slot] < queue[best]:
            best = slot
    index = queue[best] & 0xFFFFFFFF
    queue[best] = queue[last]
    queue[0], queue[last] = last - 1, index
    return int(last)
