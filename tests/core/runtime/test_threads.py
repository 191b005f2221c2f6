"""A team's helpers, which the next team takes over."""

import multiprocessing
import threading

import pytest

from orangecontrib.c45.core.runtime.progress import ignore
from orangecontrib.c45.core.runtime.threads import Team


def helpers_of_a_team(size):
    """The threads that did its jobs, which must all have been at work at once."""
    met, threads = threading.Barrier(size, timeout=60), set()

    def meet(*_):
        met.wait()
        threads.add(threading.current_thread())

    with Team(size, ignore) as team:
        team.run(meet, range(size))
    return threads - {threading.current_thread()}


def test_many_teams_in_turn_need_no_more_threads_than_one():
    assert len(set().union(*(helpers_of_a_team(3) for _ in range(20)))) <= 3


def test_a_team_of_another_size_ends_the_resting_helpers():
    before = helpers_of_a_team(3)
    assert len(helpers_of_a_team(4)) == 3
    assert not any(thread.is_alive() for thread in before)


def test_teams_that_overlap_have_helpers_of_their_own():
    first, has_finished = [], threading.Event()
    helpers_of_a_team(2)
    with Team(2, ignore) as team:
        team.hand_over(lambda: first.append(has_finished.wait(60) and threading.current_thread()))
        second = helpers_of_a_team(2)
        team.lead(has_finished.set)
    assert first[0] and first[0] not in second


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_starts_helpers_of_its_own():
    helpers_of_a_team(2)
    child = multiprocessing.get_context("fork").Process(target=helpers_of_a_team, args=[2])
    child.start()
    child.join()
    assert child.exitcode == 0
