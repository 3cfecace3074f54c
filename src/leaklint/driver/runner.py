"""Check many files, on several processes where that pays."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from leaklint.analysis import collector
from leaklint.driver import core
from leaklint.driver.files import Result, Task, check_source, unreadable_result
from leaklint.sources import read
from leaklint.sources.document import UnreadableError

BYTES_WORTH_A_PROCESS = 100_000
"""About what one process checks in the time that it takes to start another."""
MAX_COUNTED_BYTES = 20_000
"""A notebook's size beyond this is mostly outputs, which cost little."""
MAX_BATCH = 16


def _run_and_tidy(task: Task) -> Result:
    with collector.one_file():
        return run_task(task)


def run_task(task: Task) -> Result:
    path, settings, mode, content = task
    try:
        content = read.read_bytes(path) if content is None else content
    except UnreadableError as error:
        return unreadable_result(path, error, settings)
    result = check_source(path, content, settings, mode.offer_fixes)._replace(content=task.content)
    if not (mode.apply_fixes and any(finding.fix for finding in result.findings)):
        return result
    from leaklint.driver.repair import repair

    return repair(task, content, result)


def usable_cpus() -> int:
    """The CPUs that this process may use, by its affinity and by a container's quota."""
    count = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    try:
        with open("/sys/fs/cgroup/cpu.max", encoding="ascii") as file:
            quota, period = map(int, file.read().split())
    except (OSError, ValueError):
        return count
    return max(1, min(count, -(-quota // period)))


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0


def run(tasks: Sequence[Task], jobs: int | None, on_done: Callable[[int], object]) -> list[Result]:
    """The results, in the order of the tasks however they were spread."""
    sizes = {task.path: _size(task.path) for task in tasks}
    if jobs is None:
        work = sum(min(size, MAX_COUNTED_BYTES) for size in sizes.values())
        jobs = min(usable_cpus(), work // BYTES_WORTH_A_PROCESS)
    jobs = min(jobs, len(tasks), 61)  # Windows can wait on no more
    results = {}
    for result in _in_processes(tasks, sizes, jobs) if jobs > 1 else map(_run_and_tidy, tasks):
        results[result.path] = result
        on_done(1)
    return [results[task.path] for task in tasks]


def _in_processes(tasks: Sequence[Task], sizes: dict[str, int], jobs: int) -> Iterator[Result]:
    # Batches shrink toward the end, so that the workers finish together.
    waiting = sorted(tasks, key=lambda task: sizes[task.path])
    batches = []
    while waiting:
        count = min(MAX_BATCH, 1 + len(waiting) // (jobs * 8))
        batches.append(waiting[-count:])
        del waiting[-count:]
    while batches:
        lost: list[list[Task]] = []
        yield from _pool(batches, jobs, lost)
        # A dead worker takes the pool with it. The batches that were running are the first that
        # were lost: try their files one at a time, to learn which it was.
        for task in (task for batch in lost[:jobs] for task in batch):
            died: list[list[Task]] = []
            yield from _pool([[task]], 1, died)
            if died:
                fault = core.fault(task.path, "its worker process died")
                yield Result(task.path, [fault], is_readable=False)
        batches = lost[jobs:]


def _pool(batches: list[list[Task]], jobs: int, lost: list[list[Task]]) -> Iterator[Result]:
    import multiprocessing
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_start_worker)
    futures: list[tuple[Future[list[Result]] | None, list[Task]]] = []
    try:
        with _ctrl_c_held():
            for batch in batches:
                try:
                    futures.append((pool.submit(_run_batch, batch), batch))
                except BrokenProcessPool:
                    futures.append((None, batch))
        for future, batch in futures:
            if future is None or isinstance(future.exception(), BrokenProcessPool):
                lost.append(batch)
            else:
                yield from future.result()
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Workers inherit the hold, so Ctrl-C cannot reach one that has yet to start ignoring it."""
    import signal

    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    import multiprocessing
    import signal
    import threading

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _run_batch(batch: list[Task]) -> list[Result]:
    from leaklint.analysis.large_stack import on_large_stack

    return on_large_stack(lambda: [_run_and_tidy(task) for task in batch])
