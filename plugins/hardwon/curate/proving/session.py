"""One run of some blocks, limited in time and in output, that leaves no process behind."""

import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import get_args

from hardwon.curate.proving.packages.activation import Activation
from hardwon.curate.proving.sandbox import Launch, Unsandboxed
from hardwon.curate.proving.script import PROGRESS, REST, RESUME, script, steps
from hardwon.lessons.model import Block, Role

#: Of each role's output, this many bytes are kept from the start and as many from the end.
KEPT_BYTES = 128 * 1024
_SECONDS_BETWEEN_MEASUREMENTS = 0.1
#: Takes the blocks after the failure and the failure's output, and gives what is run in their place.
Fill = Callable[[list[Block], str], list[Block]]


@dataclass(frozen=True)
class Run:
    #: The block that was started last.
    reached: Block
    #: The shell's exit status, or None if it was stopped.
    status: int | None
    #: The failing command's exit status, if the run got past it.
    fail_status: int | None
    output: dict[str, str]
    #: What it was stopped for using, unless that was time.
    excess: str | None


class _Capture:
    def __init__(self) -> None:
        self.head, self.tail, self.cut = b"", b"", False

    def add(self, data: bytes) -> None:
        room = KEPT_BYTES - len(self.head)
        self.head += data[:room]
        tail = self.tail + data[room:]
        self.cut |= len(tail) > KEPT_BYTES
        self.tail = tail[-KEPT_BYTES:]

    def text(self) -> str:
        return (self.head + (b"\n[...]\n" if self.cut else b"") + self.tail).decode(errors="replace")


def run_blocks(
    blocks: Sequence[Block], place: Unsandboxed, packages: Activation, timeout: float, stop: Event, fill: Fill
) -> Run:
    """`blocks` are in the order of their roles. Setting `stop` ends the run as if time had run out."""
    captures = {name: _Capture() for name in (*get_args(Role), PROGRESS)}
    with ExitStack() as stack:
        name = stack.enter_context(tempfile.TemporaryDirectory(prefix="hardwon-", ignore_cleanup_errors=True))
        folder = Path(name).resolve()
        control = folder / "control"
        control.mkdir()
        launch = place.launch(folder, packages.folders)
        text = script(blocks, launch.scratch, launch.control, packages.commands)
        (control / "script").write_text(text, "utf-8")
        pipes = stack.enter_context(selectors.DefaultSelector())
        opened = {}
        for name, capture in captures.items():
            os.mkfifo(control / name)
            # Open for writing too, so that the pipe does not end between two blocks.
            opened[name] = os.open(control / name, os.O_RDWR | os.O_NONBLOCK)
            stack.callback(os.close, opened[name])
            pipes.register(opened[name], selectors.EVENT_READ, capture)
        os.mkfifo(control / RESUME)
        resume = stack.enter_context((control / RESUME).open("r+b", buffering=0))
        with (control / "setup").open("wb") as early_output:
            process = subprocess.Popen(
                [*launch.prefix, "bash", "-c", 'eval "$(<"$1")"', "bash", f"{launch.control}/script"],
                env=launch.environment,
                stdin=subprocess.DEVNULL,
                stdout=early_output,
                stderr=early_output,
                start_new_session=True,
            )
        measured = time.monotonic()
        deadline, excess = measured + timeout, None
        try:
            while (status := process.poll()) is None and time.monotonic() < deadline and not stop.is_set():
                _read(pipes, 0.02)
                if b"failed" in captures[PROGRESS].head and not (control / REST).exists():
                    _read(pipes, 0)
                    earlier = [block for block in blocks if block.role in ("setup", "fail")]
                    later = fill(list(blocks[len(earlier) :]), captures["fail"].text())
                    rest = steps(earlier + later, launch.control, "fix", "verify")
                    (control / REST).write_text(rest, "utf-8")
                    resume.write(b"\n")
                if time.monotonic() > measured + _SECONDS_BETWEEN_MEASUREMENTS:
                    if excess := place.limits.exceeded(process.pid):
                        break
                    measured = time.monotonic()
        finally:
            _end(process, launch)
        _read(pipes, 0)
    output = {name: capture.text() for name, capture in captures.items()}
    said = dict(line.partition(" ")[::2] for line in output.pop(PROGRESS).splitlines())
    numbered = {str(number): block for number, block in enumerate(blocks)}
    fail_status = int(said["failed"]) if said.get("failed", "").isdecimal() else None
    return Run(numbered.get(said.get("start", ""), blocks[0]), status, fail_status, output, excess)


def _read(pipes: selectors.BaseSelector, wait: float) -> None:
    for key, _ in pipes.select(wait):
        with suppress(BlockingIOError):
            key.data.add(os.read(key.fd, 1 << 20))


def _end(process: subprocess.Popen[bytes], launch: Launch) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    if launch.prefix:
        return  # The sandbox's processes end with it.
    # A daemon leaves its process group, but still has the scratch HOME or works in the scratch folder.
    home = os.fsencode(f"HOME={launch.environment['HOME']}")
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            inside = (entry / "cwd").readlink().is_relative_to(launch.scratch)
            if inside or home in (entry / "environ").read_bytes().split(b"\0"):
                os.kill(int(entry.name), signal.SIGKILL)
