"""Simplifies large subtrees side by side. The procedure, started at the root afterwards, finds them done."""

import heapq
from collections.abc import Callable

from ..runtime.progress import Progress
from ..runtime.threads import Team
from .work import JUST_CALLED, Work, turns, work_on

#: A tree with fewer nodes and fewer cases does not pay for starting a thread.
_FEWEST_NODES, _FEWEST_CASES = 2_000, 200_000
#: Subtrees are divided until each thread can expect so many, or until so many tests have been looked at.
_JOBS_PER_THREAD, _MOST_DIVIDED = 2, 12


def simplify_subtrees(work: Work, take_turn: Callable[[Work], None], threads: int, progress: Progress) -> None:
    """The cases must lie as growing left them."""
    if len(work.walk.nodes) < _FEWEST_NODES and len(work.walk.cases) < _FEWEST_CASES:
        return
    tops = _large_subtrees(work, threads * _JOBS_PER_THREAD)
    if len(tops) < 2:
        return
    works = [work, *(work_on(work.walk, work.counts, work.summaries, work.costs) for _ in tops[1:threads])]

    def simplify_subtree(top: int, member: int) -> None:
        _start_at(works[member], top)
        for _ in turns(works[member], lambda _: team.check_in()):
            take_turn(works[member])

    with Team(threads, progress) as team:
        team.run(simplify_subtree, tops, len(works))
    _start_at(work, 0)


def _start_at(work: Work, top: int) -> None:
    cursor = work.cursor[0]
    cursor["index"], cursor["top"], cursor["moment"] = top, top, JUST_CALLED


def _large_subtrees(work: Work, n_wanted: int) -> list[int]:
    """Their roots, the largest first. Below a test that divides a case, subtrees do not lie apart."""
    firsts, n_children = work.walk.nodes["first_child"], work.walk.nodes["n_children"]
    known, unknown, n_cases = work.walk.spans["known"], work.walk.spans["unknown"], len(work.walk.cases)
    waiting, whole = [(-n_cases, 0)] * bool(n_children[0]), []
    for _ in range(_MOST_DIVIDED):
        if not waiting or -waiting[0][0] * n_wanted <= n_cases:
            break
        size, index = heapq.heappop(waiting)
        first, stop = int(firsts[index]), int(firsts[index] + n_children[index])
        if unknown[first]:
            whole.append((size, index))
            continue
        for child, (own, is_test) in enumerate(
            zip(known[first:stop].tolist(), n_children[first:stop].tolist(), strict=True), first
        ):
            if is_test and own * n_wanted * _MOST_DIVIDED > n_cases:
                heapq.heappush(waiting, (-own, child))
    return [index for _, index in sorted(whole + waiting)]
