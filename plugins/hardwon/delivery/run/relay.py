"""Pass a command's output streams on as they come, and keep a copy."""

import errno
import os
import select
import stat
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from threading import Lock, Thread
from typing import TYPE_CHECKING

from hardwon.errors import HardwonError
from hardwon.text.archives import MAX_LOG_BYTES, too_large

if TYPE_CHECKING:
    from hardwon.delivery.run.terminal import Terminal

#: After the command has ended, how long its background children's output is waited for, in seconds.
GRACE = 0.3
#: No pipe holds more than this, so whatever follows was not written by the command that has ended.
PIPE_CAPACITY = 1 << 20
_CHUNK = 64 << 10
_IN_MEMORY = 8 << 20


class Spool:
    """Both streams, in the order in which they came.

    Writing never fails, since that would change how the command ends. Reading says what went wrong.
    """

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY, buffering=0)  # noqa: SIM115
        self._lock = Lock()
        self._size = 0
        self._problem: HardwonError | None = None

    def write(self, data: bytes) -> None:
        with self._lock:
            if self._problem:
                return
            self._size += len(data)
            try:
                if self._size > MAX_LOG_BYTES:
                    self._problem = too_large("The output")
                while data and not self._problem:
                    data = data[self._file.write(data) :]
            except OSError as error:
                cause = f"The output could not be kept in a temporary file: {error.strerror}."
                self._problem = HardwonError(cause)
            if self._problem:
                with suppress(OSError):
                    self._file.close()

    def read(self) -> bytes:
        with self._lock:
            if self._problem:
                raise self._problem
            self._file.seek(0)
            return self._file.read()


class Relay:
    def __init__(self, target: int, spool: Spool) -> None:
        self._target, self._spool = target, spool
        self.terminal: Terminal | None = None
        if sys.platform != "win32" and os.isatty(target):
            from hardwon.delivery.run import terminal

            # A machine that has run out of pseudo-terminals still has pipes.
            with suppress(OSError):
                self.terminal = terminal.Terminal(target)
        #: The command writes to `inlet`.
        self._outlet, self.inlet = (self.terminal.master, self.terminal.slave) if self.terminal else os.pipe()
        #: Why the output could not be passed on.
        self.failure: OSError | None = None
        self._unfinished_line = b""
        self._until: float | None = None
        self._writing = False
        self._thread = Thread(target=self._run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def finish(self) -> None:
        """Deliver all that the command wrote, however slowly it is read."""
        os.close(self.inlet)
        self._until = time.monotonic() + GRACE
        while self._thread.is_alive():
            self._thread.join(GRACE)
            # Windows cannot wait on a pipe with a time limit, so the thread is left in its read.
            if sys.platform == "win32" and not self._writing:
                break
        if self._unfinished_line:
            self._spool.write(self._unfinished_line + b"\n")

    def _run(self) -> None:
        try:
            if not self._copied_to_the_end():
                self._hand_over()
        except OSError as error:
            self.failure = error
        finally:
            # If our reader has gone, this is how the command learns of it.
            if self.terminal:
                self.terminal.release()
            os.close(self._outlet)

    def _copied_to_the_end(self) -> bool:
        late = 0
        while late <= PIPE_CAPACITY:
            until = self._until
            overdue = until is not None and time.monotonic() > until
            if sys.platform == "win32" or _ready([self._outlet], [], 0 if overdue else GRACE / 4):
                data = self._read()
                if not data:
                    return True
                self._keep(data)
                self._write(data)
                late += 0 if until is None else len(data)
            elif overdue:
                break
        return False

    def _read(self) -> bytes:
        try:
            return os.read(self._outlet, _CHUNK)
        except OSError as error:
            # A pseudo-terminal reports its end as an error.
            if error.errno == errno.EIO:
                return b""
            raise

    def _keep(self, data: bytes) -> None:
        """Whole lines, so that the other stream's do not land within one."""
        data = self._unfinished_line + data
        end = data.rfind(b"\n") + 1
        if len(data) - end > _CHUNK:
            end = len(data)
        elif end and data[end : end + 1] == b"\0":
            # The other half of a line break in UTF-16.
            end += 1
        self._spool.write(data[:end])
        self._unfinished_line = data[end:]

    def _write(self, data: bytes) -> None:
        self._writing = True
        if self.terminal:
            self.terminal.follow()
        while data:
            try:
                data = data[os.write(self._target, data) :]
            except BlockingIOError:
                _ready([], [self._target], None)
            except OSError as error:
                # Programs carry on when their messages do not fit on the disk, and so must this one.
                if self._target != 2 or reader_left(error):
                    raise
                break
        self._writing = False

    def _hand_over(self) -> None:
        """A background child still holds the stream, and would die of its next write if nothing read it."""
        mode = os.fstat(self._target).st_mode
        # Whoever reads our pipe waits for its end.
        target = subprocess.DEVNULL if stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) else self._target
        with suppress(OSError):
            subprocess.Popen(
                ["cat"], stdin=self._outlet, stdout=target, stderr=subprocess.DEVNULL, start_new_session=True
            )


def reader_left(error: OSError) -> bool:
    # Windows reports it as EINVAL.
    return error.errno in (errno.EPIPE, errno.EINVAL)


def _ready(to_read: list[int], to_write: list[int], seconds: float | None) -> bool:
    return any(select.select(to_read, to_write, [], seconds))
