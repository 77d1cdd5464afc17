"""Start a command as a shell would, pass signals on to it, and end the way it did."""

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple, NoReturn

from hardwon.delivery.run.relay import Relay, Spool, reader_left

_TICK = 0.02
_WINDOWS_CTRL_C = 0xC000013A
_SHELLS = ("sh", "bash", "dash", "ash", "zsh", "ksh", "mksh", "fish", "csh", "tcsh")
_LAUNCHERS = ("env", "nice", "sudo", "doas")
_OPTIONS_WITH_A_VALUE = ("--rcfile", "--init-file", "-o", "-O")


def _signals(*names: str) -> set[int]:
    return {getattr(signal, f"SIG{name}") for name in names if hasattr(signal, f"SIG{name}")}


_KEYBOARD = _signals("INT", "QUIT", "BREAK", "TSTP")
_SUSPEND = _signals("TSTP")
_STOPPING = _signals("INT", "QUIT", "BREAK", "TERM", "HUP")
_PASSED_ON = _KEYBOARD | _STOPPING | _signals("USR1", "USR2", "CONT")


class Outcome(NamedTuple):
    #: The exit code, or the negated number of the signal that killed it.
    code: int
    output: Spool
    #: Someone stopped it or stopped reading it, so there is no failure to explain.
    stopped: bool = False
    #: What we have to say ourselves.
    complaint: str = ""


def run(command: Sequence[str]) -> Outcome:
    output = Spool()
    # bash controls jobs through its standard error, which must therefore be the real terminal.
    interactive = os.isatty(0) and _is_interactive_shell(command)
    stdout, stderr = (None, None) if interactive else _relays(output)
    relays = list(dict.fromkeys(filter(None, (stdout, stderr))))
    with _caught_signals() as caught:
        try:
            child = _start(command, stdout.inlet if stdout else None, stderr.inlet if stderr else None)
        except OSError as error:
            return _not_started(command[0], error, output)
        received = _wait(child, relays, caught)
    with suppress(KeyboardInterrupt):
        for relay in relays:
            relay.finish()
    code = child.returncode
    failures = [relay.failure for relay in relays if relay.failure]
    stopped = -code in _STOPPING | _signals("PIPE") or code in (128 + signal.SIGINT, _WINDOWS_CTRL_C)
    if code < 0 and not stopped:
        # A shell would print this, and lessons quote it.
        output.write(f"{signal.strsignal(-code)}\n".encode())
    complaint = ""
    if lost := [error.strerror for error in failures if not reader_left(error)]:
        complaint = f"The command's output could not be written: {lost[0]}."
        # The command wrote to us, so it saw no error or only a closed pipe. By itself it would have failed.
        if code == 0 or not _signals("PIPE").isdisjoint((-code, code - 128)):
            code = 1
    return Outcome(code, output, stopped or interactive or bool(failures or received & _STOPPING), complaint)


def _start(command: Sequence[str], stdout: int | None, stderr: int | None) -> subprocess.Popen[bytes]:
    # Windows does not try .cmd and .bat by itself, and npm is one.
    program = (sys.platform == "win32" and shutil.which(command[0])) or command[0]

    def start(words: list[str]) -> subprocess.Popen[bytes]:
        # Other descriptors stay open: make's job server and a shell's <(...) are passed that way.
        return subprocess.Popen(words, stdout=stdout, stderr=stderr, close_fds=sys.platform == "win32")

    try:
        return start([program, *command[1:]])
    except OSError as error:
        script = shutil.which(program) if error.errno == errno.ENOEXEC and os.name == "posix" else None
        if not (script and _is_shell_script(Path(script))):
            raise
        return start(["/bin/sh", "--", script, *command[1:]])


def exit_as(code: int) -> NoReturn:
    """A shell tells death by a signal from an exit code: only the first breaks a loop on Ctrl-C."""
    if code < 0 and sys.platform != "win32":
        import resource

        # A core dump of ours would overwrite the command's.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(OSError):
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
        code = 128 - code
    # At exit, a stream that cannot be flushed would change the code.
    try:
        if sys.stderr:
            sys.stderr.flush()
    except OSError:
        sys.stderr = None
    # Windows' codes are unsigned, and this takes a C int.
    sys.exit(code - 2**32 if code >= 2**31 else code)


def _relays(output: Spool) -> tuple[Relay | None, Relay | None]:
    """Two streams that go to one place share a relay, which keeps their order. A closed one stays closed."""
    # Windows gives all pipes and consoles the same identity.
    shared = sys.platform != "win32" and sys.stdout and sys.stderr and os.path.sameopenfile(1, 2)
    stdout = Relay(1, output) if sys.stdout else None
    return stdout, stdout if shared else Relay(2, output) if sys.stderr else None


def _not_started(program: str, error: OSError, output: Spool) -> Outcome:
    if program and not isinstance(error, FileNotFoundError):
        code, cause = 126, error.strerror
    elif (found := shutil.which(program)) and (line := _interpreter(Path(found))):
        code, cause = 126, f"{line}: bad interpreter: {error.strerror}"
    else:
        code, cause = 127, "command not found"
    output.write(os.fsencode(f"{program}: {cause}\n"))
    return Outcome(code, output, complaint=f"{program}: {cause}")


def _interpreter(script: Path) -> str:
    with suppress(OSError), script.open("rb") as file:
        if (line := file.readline(256)).startswith(b"#!"):
            return line[2:].decode(errors="replace").replace("\r", "^M").strip()
    return ""


@contextmanager
def _caught_signals() -> Iterator[list[int]]:
    """A signal that is ignored, as under nohup, stays so for the command."""
    caught: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: caught.append(number))
        for number in _PASSED_ON
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _wait(child: subprocess.Popen[bytes], relays: list[Relay], caught: list[int]) -> set[int]:
    """Gives the signals that came. The keyboard's reach the command anyway, and must not come twice."""
    received = set()
    terminals = [relay.terminal for relay in relays if relay.terminal]
    # Linux tells who sent a signal, if it is blocked in every thread and waited for.
    awaited = {number for number in _PASSED_ON if signal.getsignal(number) != signal.SIG_IGN}
    if sys.platform == "linux":
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {*awaited, signal.SIGCHLD})
    for relay in relays:
        relay.start()
    while child.poll() is None:
        arrived = []
        while caught:
            arrived.append((caught.pop(0), _in_foreground()))
        if sys.platform == "linux":
            info = signal.sigtimedwait({*awaited, signal.SIGCHLD}, _TICK if terminals else 1)
            if info and info.si_signo in awaited:
                arrived.append((info.si_signo, info.si_code > 0))
        else:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_TICK)
        for number, from_terminal in arrived:
            received.add(number)
            if not (from_terminal and number in _KEYBOARD):
                with suppress(OSError):
                    child.send_signal(number)
            if number in _SUSPEND:
                _suspend(relays)
        for terminal in terminals:
            terminal.tend()
    if sys.platform == "linux":
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return received.union(caught)


def _suspend(relays: list[Relay]) -> None:
    """Stop as well, once a full-screen program has had a moment to put the screen back."""
    if sys.platform == "win32":
        return
    time.sleep(5 * _TICK)
    for relay in relays:
        if relay.terminal:
            relay.terminal.restore()
    # Unlike SIGSTOP, this does nothing where no shell could wake us, just as for the command.
    handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    mask = signal.pthread_sigmask(signal.SIG_UNBLOCK, _SUSPEND)
    signal.raise_signal(signal.SIGTSTP)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    signal.signal(signal.SIGTSTP, handler)


def _in_foreground() -> bool:
    if sys.platform == "win32":
        return True
    with suppress(OSError), Path("/dev/tty").open("rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def _is_interactive_shell(command: Sequence[str]) -> bool:
    """For a command whose input is a terminal: a shell with no script, or with -i."""
    words = list(dropwhile(lambda word: Path(word).name in _LAUNCHERS or re.match(r"-|\w+=", word), command))
    if not words or Path(words[0]).name not in _SHELLS:
        return False
    arguments = iter(words[1:])
    for word in arguments:
        if word in _OPTIONS_WITH_A_VALUE:
            next(arguments, None)
        elif re.fullmatch(r"-[a-z]*i[a-z]*", word):
            return True
        elif not word.startswith("-"):
            return False
    return True


def _is_shell_script(file: Path) -> bool:
    """A shell runs a file that the system will not, unless its first line shows it to be binary."""
    with file.open("rb") as stream:
        return b"\0" not in stream.readline(256)
