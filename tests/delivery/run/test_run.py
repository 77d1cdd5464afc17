"""`hardwon run` with real processes and pipes."""

import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from commands import hardwon

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses sh and POSIX signals")

HARDWON = [sys.executable, "-m", "hardwon"]
RUN = [*HARDWON, "run", "--"]
FAIL = "echo 'error: the ledger is locked by pid 41' >&2; exit 3"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(autouse=True)
def in_the_project(lessons, monkeypatch):
    monkeypatch.chdir(lessons.parent)


def run(*command, **options):
    return subprocess.run([*RUN, *command], timeout=120, **PIPES | options)


def shell(line):
    line = f'hardwon() {{ {shlex.join(HARDWON)} "$@"; }}\n{line}'
    return subprocess.run(["bash", "-o", "pipefail", "-c", line], capture_output=True, text=True, timeout=120)


def test_input_and_both_outputs_are_exact():
    data = os.urandom(3 << 20)
    done = run("sh", "-c", r"cat; printf '\377\r\n\033[31m' >&2", input=data)
    assert (done.returncode, done.stderr) == (0, b"\xff\r\n\x1b[31m")
    assert done.stdout == data


def test_arguments_and_other_descriptors_arrive_unchanged():
    assert shell("hardwon run printf '%s|' -h --source '' -- '*'").stdout == "-h|--source||--|*|"
    assert shell("hardwon run -- cat <(echo passed)").stdout == "passed\n"


def test_outputs_that_share_a_pipe_keep_their_order():
    done = run("sh", "-c", "for n in $(seq 500); do echo o; echo e >&2; done", stderr=subprocess.STDOUT)
    assert done.stdout == b"o\ne\n" * 500


def test_output_comes_before_the_end():
    with subprocess.Popen(
        [*RUN, "sh", "-c", "printf 'ok?'; read a"], stdin=subprocess.PIPE, **PIPES
    ) as child:
        assert child.stdout.read(3) == b"ok?"
        child.communicate(b"y\n", 120)
    assert child.returncode == 0


def test_a_failure_brings_its_lesson_on_standard_error():
    done = run("sh", "-c", f"echo out; {FAIL}")
    assert (done.returncode, done.stdout) == (3, b"out\n")
    assert done.stderr.startswith(b"error: the ledger is locked by pid 41\n\n")
    assert b"Turn on WAL mode." in done.stderr and b"evidence E0" in done.stderr


@pytest.mark.parametrize("line", ["hardwon run -- {}", "{} 2>&1 | hardwon search - >&2"])
def test_escape_codes_are_never_replayed(line):
    done = shell(line.format(r"""sh -c "printf '\033[1merror: the palette is exhausted\033[0m'; false" """))
    assert "Use fewer colours" in done.stderr and "Matched: error: the palette is exhausted" in done.stderr
    assert not {"\x1b", "\x07", "\x9b"} & set(done.stderr)


def test_the_offered_command_records_the_failure_without_its_secret(lessons):
    secret = "ghp_" + "a1B2c3" * 6
    error = f'\x1b[31merror: the gizmo\'s "$(touch ran)" `valve` refused {secret} outright\x1b[0m'
    command = ("sh", "-c", 'echo starting; printf "%s\\n" "$0"; exit 1', error)
    offer = run(*command).stderr.decode()
    assert secret not in offer and "\x1b" not in offer
    added = shell(offer.splitlines()[-1].replace("THE FIX", "Open the valve."))
    assert added.returncode == 0, added.stderr
    assert b"Open the valve." in run(*command).stderr
    assert not (lessons.parent / "ran").exists()
    (written,) = (lessons / "general").iterdir()
    assert written.name not in shell("hardwon check --strict").stdout


def test_a_silent_failure_is_offered_for_recording_too():
    assert shell(run("false").stderr.decode().splitlines()[-1]).returncode == 0


@pytest.mark.parametrize(
    ("name", "content", "mode", "code", "message"),
    [
        ("no-such-program", None, 0, 127, b"no-such-program: command not found"),
        ("", None, 0, 127, b": command not found"),
        ("./lessons", None, 0, 126, b"./lessons: Permission denied"),
        ("./a.sh", b"#!/bin/sh\n", 0o644, 126, b"./a.sh: Permission denied"),
        ("./a.sh", b"#!/bin/sh\r\n", 0o755, 126, b"./a.sh: /bin/sh^M: bad interpreter"),
        ("./a.bin", b"\0\1", 0o755, 126, b"./a.bin: Exec format error"),
    ],
)
def test_a_command_that_cannot_start(lessons, name, content, mode, code, message):
    if content:
        (lessons.parent / name).write_bytes(content)
        (lessons.parent / name).chmod(mode)
    assert hardwon("run", "--", name, exits=code).stderr_bytes.startswith(b"hardwon: " + message)


@pytest.mark.parametrize("name", ["SEGV", "KILL", "TERM", "INT"])
def test_death_by_a_signal_is_passed_on(name):
    done = run("sh", "-c", f"ulimit -c 0; kill -{name} $$")
    assert done.returncode == -signal.Signals[f"SIG{name}"]
    assert bool(done.stderr) == (name in ("SEGV", "KILL"))


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "QUIT"])
def test_a_signal_reaches_the_command_and_brings_no_lesson(name):
    script = f"trap 'echo tidied; exit 7' {name}; echo ready; while :; do sleep 0.05; done"
    with subprocess.Popen([*RUN, "sh", "-c", script], **PIPES) as child:
        assert child.stdout.readline() == b"ready\n"
        child.send_signal(signal.Signals[f"SIG{name}"])
        assert child.communicate(timeout=120) == (b"tidied\n", b"")
    assert child.returncode == 7


def test_an_ignored_signal_stays_ignored():
    assert shell("trap '' HUP; hardwon run -- sh -c 'kill -HUP $$; echo alive'").stdout == "alive\n"


def test_a_reader_that_leaves_stops_the_command_quietly():
    done = shell("hardwon run -- yes | head -1")
    assert (done.returncode, done.stdout, done.stderr) == (141, "y\n", "")


def test_a_slow_reader_loses_nothing():
    assert shell("hardwon run -- head -c 120000 /dev/zero | (sleep 3; wc -c)").stdout.strip() == "120000"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_past_the_limit_memory_is_bounded_and_the_exit_code_stands():
    script = f"head -c 270000000 /dev/zero; grep VmHWM /proc/$PPID/status >&2; {FAIL}"
    done = run("sh", "-c", script, stdout=subprocess.DEVNULL)
    assert int(done.stderr.split()[1]) < 100_000
    assert done.returncode == 3 and b"The output is over the limit of 256 MiB" in done.stderr


def test_a_miss_in_the_middle_of_a_long_output_is_shown_and_offered():
    noise = "yes 'Compiling the same thing' | head -n 200000"
    done = run("sh", "-c", f"{noise}; echo 'error: the widget is askew'; {noise}; exit 2")
    assert b"  200001 | error: the widget is askew\n" in done.stderr
    assert b"-e 'error: the widget is askew' -f 'THE FIX'\n" in done.stderr


def test_a_line_of_one_stream_is_not_split_by_the_other():
    script = "printf 'error: journal has'; sleep 0.2; echo note >&2; sleep 0.2; echo ' no room left'; exit 1"
    assert b"Rotate the journal." in run("sh", "-c", script).stderr


def test_a_spool_that_cannot_be_written_changes_nothing():
    done = shell("ulimit -f 64; hardwon run -- sh -c 'head -c 9000000 /dev/zero; exit 3' | wc -c")
    assert (done.returncode, done.stdout.strip()) == (3, "9000000")
    assert "could not be kept in a temporary file" in done.stderr


@pytest.mark.parametrize("name", ["./plain", "plain"])
def test_a_script_with_no_interpreter_line_is_run_by_sh(lessons, name):
    (lessons.parent / "plain").write_text('echo "$1"; exit 4\n')
    (lessons.parent / "plain").chmod(0o755)
    done = shell(f"PATH=$PWD:$PATH; hardwon run -- {name} 'a b'")
    assert (done.returncode, done.stdout) == (4, "a b\n")


@pytest.mark.parametrize("work", ["sleep 0.05", "echo more; sleep 0.01", "printf '\\n%.0s' $(seq 99999)"])
def test_a_background_child_neither_holds_us_up_nor_dies(lessons, work):
    try:
        done = run("sh", "-ec", f"(until [ -e stop ]; do {work}; done; echo late; touch lived) & {FAIL}")
    finally:
        (lessons.parent / "stop").touch()
    assert done.returncode == 3 and b"WAL" in done.stderr
    until = time.monotonic() + 60
    while not (lessons.parent / "lived").exists():
        assert time.monotonic() < until
        time.sleep(0.05)


@pytest.mark.parametrize(
    "line",
    ["--source absent -- {}", "-- {} 2>&-", "-- {} >&-", "-- {} <&- >&- 2>&-", "-- {} 2>/dev/full"],
)
def test_our_own_trouble_never_changes_the_exit_code(line):
    done = shell("hardwon run " + line.format(shlex.join(["sh", "-c", FAIL])))
    assert done.returncode == 3 and "Traceback" not in done.stderr
    assert "absent" not in line or "absent is not a folder" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="writes to /dev/full")
@pytest.mark.parametrize(
    "line",
    [
        "echo a >/dev/full",
        "head -c 3000000 /dev/zero >/dev/full",
        "yes >/dev/full",
        "sh -c 'echo a; exit 3' >/dev/full",
        "sh -c 'seq 99999 >&2; echo done' 2>/dev/full",
    ],
)
def test_on_a_full_disk_it_ends_as_the_bare_command_does(line):
    bare, wrapped = shell(line), shell(f"hardwon run -- {line}")
    assert (wrapped.returncode, wrapped.stdout) == (bare.returncode, bare.stdout)
    assert "2>" in line or "could not be written: No space left" in wrapped.stderr
