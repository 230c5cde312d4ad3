"""Runs give the same results here, in local processes and on a real Dask cluster on 127.0.0.1."""

import _thread
import gc
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import gpagents
from gpagents import parallel

LEVELS = ["pathfinder/first-steps", "pathfinder/zigzag"]
SMALL = {"agents": "lisp,neat", "seeds": 4, "frames": 200_000, "replays": False}


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def outcome(comparison):
    runs = [run for own in comparison.runs.values() for run in own]
    return [replace(run, first_win_seconds=None, search_ns=0, play_ns=0) for run in runs]


class Cluster:
    def __init__(self, folder, stack, distributed):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, timeout=60, set_as_default=False))

    def start(self, *arguments):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *loopback]
        process = self.stack.enter_context(subprocess.Popen(command, cwd=self.folder))
        self.stack.callback(process.kill)
        return process

    def add_worker(self, threads):
        before = set(self.client.nthreads())
        process = self.start("worker", self.address, "--no-nanny", "--nthreads", str(threads))
        wait_for(lambda: set(self.client.nthreads()) - before)
        return process, min(set(self.client.nthreads()) - before)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")
    with ExitStack() as stack:
        started = Cluster(tmp_path_factory.mktemp("cluster"), stack, distributed)
        started.add_worker(threads=2)
        yield started


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return outcome(gpagents.compare(LEVELS, out=tmp_path_factory.mktemp("alone"), jobs=1, **SMALL))


def test_local_processes_give_the_same_results_and_open_no_port(tmp_path, alone):
    def sockets():
        me = psutil.Process()
        return {link.laddr for process in (me, *me.children()) for link in process.net_connections()}

    before, seen = sockets(), set()
    spread = gpagents.compare(LEVELS, out=tmp_path, jobs=2, on_run=lambda *_: seen.update(sockets()), **SMALL)
    assert outcome(spread) == alone and seen <= before


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(
        "from gpagents.parallel import spread\n"
        "with spread(max, [5, 6], [], jobs=2) as results: print(sorted(results))"
    )
    ended = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("[(0, 5), (1, 6)]\n", "")


def test_workers_end_when_their_parent_is_killed():
    script = (
        "import os, time; from gpagents.parallel import spread\n"
        "def work(*_): os.write(1, b'%d ' % os.getpid() + os.linesep.encode()); time.sleep(600)\n"
        "with spread(work, [1, 2], [], jobs=2) as results: list(results)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
        with suppress(psutil.NoSuchProcess):
            wait_for(lambda: worker.status() == psutil.STATUS_ZOMBIE)


def test_a_local_worker_that_dies_is_a_message():
    with (
        pytest.raises(gpagents.InputError, match="died"),
        parallel.spread(lambda *_: os._exit(1), [1, 2], [], jobs=2) as results,
    ):
        list(results)


def test_ctrl_c_as_on_windows_does_not_wait_for_a_task(tmp_path):
    def work(name, _threads):
        (tmp_path / f"{name}.begun").write_text(str(os.getpid()))
        time.sleep(30)
        (tmp_path / f"{name}.ended").touch()

    def press_ctrl_c():
        wait_for(lambda: sum(bool(path.read_text()) for path in tmp_path.glob("*.begun")) == 2)
        # Like Windows, this sets Python's flag and wakes no thread that waits.
        _thread.interrupt_main()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), parallel.spread(work, "abc", [], jobs=2) as results:
            threading.Thread(target=press_ctrl_c, daemon=True).start()
            list(results)
    finally:
        signal.signal(signal.SIGINT, before)
    assert not list(tmp_path.glob("*.ended"))
    assert not any(psutil.pid_exists(int(path.read_text())) for path in tmp_path.glob("*.begun"))


def test_a_cluster_gives_the_same_results_also_when_a_worker_is_killed(tmp_path, cluster, alone):
    doomed, address = cluster.add_worker(threads=1)

    def kill_at_work(*_):
        if doomed.poll() is None and cluster.client.processing()[address]:
            doomed.kill()
            doomed.wait()

    spread = gpagents.compare(LEVELS, out=tmp_path, scheduler=cluster.address, on_run=kill_at_work, **SMALL)
    assert doomed.returncode is not None
    assert outcome(spread) == alone


def test_playtest_proves_the_same_on_a_cluster(tmp_path, cluster):
    def proofs(name, **options):
        tested = gpagents.playtest(LEVELS, out=tmp_path / name, seconds=300, **options)
        return [(one.agent.read_text(), one.finding.survey) for one in tested.results]

    assert proofs("here", jobs=1) == proofs("there", scheduler=cluster.address)


def test_a_users_game_and_its_modules_travel_with_the_task(tmp_path, cluster, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    source = (Path(__file__).parent / "games" / "custom" / "catch.py").read_text()
    (home / "far_catch.py").write_text(source.replace("PACE = 1", "from far_pace import PACE"))
    (home / "far_pace.py").write_text("PACE = 1\n")
    options = {"game": str(home / "far_catch.py"), **SMALL, "agents": "random", "seeds": 2, "frames": 50_000}
    here = gpagents.compare("catch/near", out=tmp_path / "here", jobs=1, **options)
    connect = parallel._client

    def without_shared_disk(address):
        shutil.rmtree(home)
        return connect(address)

    monkeypatch.setattr(parallel, "_client", without_shared_disk)
    there = gpagents.compare("catch/near", out=tmp_path / "there", scheduler=cluster.address, **options)
    assert outcome(there) == outcome(here)


def test_a_gymnasium_environment_gives_the_same_results_on_a_cluster(tmp_path, cluster):
    pytest.importorskip("gymnasium")
    options = {**SMALL, "agents": "random", "seeds": 1, "frames": 3000}
    here = gpagents.compare("gym:CartPole-v1", out=tmp_path / "here", jobs=1, **options)
    there = gpagents.compare("gym:CartPole-v1", out=tmp_path / "there", scheduler=cluster.address, **options)
    assert outcome(there) == outcome(here)


def test_a_scheduler_that_is_not_there_is_a_message(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{silent.getsockname()[1]}", "odd://127.0.0.1", "127.0.0.1:port"):
            gc.collect()  # A failed client's finalizer waits for its thread, which must not stall the next.
            with pytest.raises(gpagents.InputError, match="no Dask scheduler answers"):
                gpagents.compare(LEVELS, out=tmp_path, scheduler=address, **SMALL)


def test_missing_dask_is_a_message(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(gpagents.InputError, match=r"gpagents\[cluster\]"):
        gpagents.compare(LEVELS, out=tmp_path, scheduler="127.0.0.1:0", **SMALL)
