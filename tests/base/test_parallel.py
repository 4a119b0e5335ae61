import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier, Event

import pytest

from aspectra.base import notes
from aspectra.base.memoize import memoize, once
from aspectra.base.parallel import in_order


def test_results_come_in_order_though_a_later_task_ends_first():
    second_is_done = Event()
    tasks = [lambda: second_is_done.wait(30) and "first", lambda: second_is_done.set() or "second"]
    assert list(in_order(tasks, workers=2, ahead=2)) == ["first", "second"]


def test_tasks_are_taken_no_further_ahead_than_asked():
    numbers = iter(range(100))
    results = in_order((partial(int, number) for number in numbers), workers=2, ahead=3)
    assert (next(results), next(numbers)) == (0, 3)


def test_a_task_s_warning_and_its_error_reach_the_caller():
    with notes.collect_warnings() as warnings, pytest.raises(ZeroDivisionError):
        list(in_order([partial(notes.warn, "Mind this."), lambda: 1 / 0], workers=1, ahead=2))
    assert warnings == ["Mind this."]


def test_two_batches_work_out_the_same_step_at_the_same_time():
    both_inside = Barrier(2, timeout=30)

    class Batch:
        @once
        def step(self):
            return both_inside.wait()

    batches = Batch(), Batch()
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda batch: batch.step, batches)) == [0, 1]
    assert sorted(batch.step for batch in batches) == [0, 1]


def test_what_is_remembered_of_a_batch_goes_with_it():
    class Thing:
        @memoize
        def about(self, batch):
            return Thing()

    part, batch = Thing(), Thing()
    answer = weakref.ref(part.about(batch))
    assert part.about(batch) is answer() is not part.about(Thing())
    del batch
    gc.collect()
    assert answer() is None
