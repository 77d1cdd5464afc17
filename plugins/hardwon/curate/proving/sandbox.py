"""Where a reproduction runs: inside bubblewrap or, with consent, straight on this machine."""

import os
import shutil
import stat
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from mmap import PAGESIZE
from pathlib import Path

from hardwon.curate.proving import installations
from hardwon.errors import HardwonError

_MIB = 1 << 20
_USER = "learner"
_CONTROL = "/run/hardwon"
_OWN_FILES = {
    "passwd": f"root:x:0:0::/root:/bin/sh\n{_USER}:x:1000:1000::/tmp/home:/bin/bash\n"
    "nobody:x:65534:65534::/nonexistent:/bin/false\n",
    "group": f"root:x:0:\n{_USER}:x:1000:\nnogroup:x:65534:\n",
    "hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
}


class NoSandboxError(HardwonError):
    """Bubblewrap is missing, or this machine does not let it work."""


@dataclass(frozen=True)
class Limits:
    """How much of the machine one run may use."""

    #: Resident bytes, over all of the run's processes.
    memory: int = 4096 * _MIB
    #: Processes and their threads.
    tasks: int = 1024
    #: Bytes in each writable file system of the sandbox.
    disk: int = 2048 * _MIB

    def exceeded(self, pid: int) -> str | None:
        """What `pid` and its descendants use too much of.

        They are measured, since the kernel's own limits do not serve: that on address space stops a JVM
        or a sanitizer from starting, and that on processes does not bind root.
        """
        children, usage = defaultdict(list), {}
        for entry in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):
                fields = (entry / "stat").read_bytes().rpartition(b")")[2].split()
                usage[int(entry.name)] = int(fields[17]), int(fields[21]) * PAGESIZE
                children[int(fields[1])].append(int(entry.name))
        family = [pid] if pid in usage else []
        for member in family:
            family += children.pop(member, [])
        if sum(usage[member][0] for member in family) > self.tasks:
            return f"more than {self.tasks} processes and threads"
        if sum(usage[member][1] for member in family) > self.memory:
            return f"more than {self.memory // _MIB} MiB of memory"
        return None


@dataclass(frozen=True)
class Launch:
    """How to start a command, and where it will see its two folders."""

    prefix: list[str]
    environment: dict[str, str]
    scratch: str
    control: str


class Unsandboxed:
    """A scratch folder, a scratch HOME and a clean environment, and no other protection."""

    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits or Limits()
        if os.name != "posix" or not shutil.which("bash"):
            raise HardwonError("Reproductions need bash on Linux or macOS. On Windows, run this in WSL.")
        path = os.pathsep.join(map(str, installations.program_folders()))
        self._variables = {"PATH": path, "LANG": "C.UTF-8", **installations.manager_variables()}

    def launch(self, folder: Path, shown: Sequence[Path] = ()) -> Launch:
        """`folder` is new, and holds a folder named control. The command can read `shown`."""
        scratch = folder / "s"
        for name in ("home", "work"):
            (scratch / name).mkdir(parents=True)
        environment = {**self._variables, "HOME": str(scratch / "home"), "TMPDIR": str(scratch)}
        return Launch([], environment, str(scratch), str(folder / "control"))


class Bubblewrap(Unsandboxed):
    """Shows the system and the installed tools, read-only, and nothing else of this machine."""

    def __init__(self, limits: Limits | None = None) -> None:
        program = shutil.which("bwrap")
        if not program:
            raise NoSandboxError("bubblewrap (bwrap) is not installed")
        super().__init__(limits)
        self._command = [program, *_isolation(self.limits)]
        with tempfile.TemporaryDirectory(prefix="hardwon-") as folder:
            (Path(folder) / "control").mkdir()
            launch = self.launch(Path(folder))
            probe = subprocess.run(
                [*launch.prefix, "bash", "-c", ":"], env=launch.environment, capture_output=True, check=False
            )
        if probe.returncode:
            cause = probe.stderr.decode(errors="replace").strip()
            raise NoSandboxError(f"bubblewrap does not work here ({cause})")

    def launch(self, folder: Path, shown: Sequence[Path] = ()) -> Launch:
        command = [*self._command, "--ro-bind", str(folder / "control"), _CONTROL]
        for path in shown:
            command += ["--ro-bind", str(path), str(path)]
        for name, text in _OWN_FILES.items():
            (folder / name).write_text(text, "utf-8")
            if Path("/etc", name).exists():
                command += ["--ro-bind", str(folder / name), os.path.realpath(f"/etc/{name}")]
        environment = {**self._variables, "HOME": "/tmp/home", "USER": _USER, "LOGNAME": _USER}
        command += ["--remount-ro", "/dev", "--remount-ro", "/", "--"]
        # Above the measured limit, for what multiplies between two measurements.
        command += ["bash", "-c", f'ulimit -u {2 * self.limits.tasks} 2>/dev/null; exec "$@"', "bash"]
        return Launch(command, environment, "/tmp", _CONTROL)


def _isolation(limits: Limits) -> list[str]:
    words = ["--unshare-all", "--unshare-user", "--die-with-parent", "--cap-drop", "ALL"]
    words += ["--uid", "1000", "--gid", "1000", "--hostname", "sandbox", "--dev", "/dev", "--proc", "/proc"]
    # The kernel would let a caller who is root write here, whatever the user is called inside.
    words += ["--ro-bind", "/proc/sys", "/proc/sys"]
    for writable in ("/tmp", "/var/tmp", "/dev/shm"):
        words += ["--size", str(limits.disk), "--tmpfs", writable]
    words += ["--dir", "/tmp/home", "--dir", "/tmp/work"]
    for path in map(Path, installations.SYSTEM_LINKS):
        words += ["--symlink", str(path.readlink())] if path.is_symlink() else ["--ro-bind-try", str(path)]
        words.append(str(path))
    for shown in (*installations.SYSTEM, *map(str, installations.installation_paths())):
        words += ["--ro-bind-try", shown, shown]
    for private in _private(Path("/etc")):
        cover = ["--tmpfs", str(private), "--remount-ro"] if private.is_dir() else ["--ro-bind", os.devnull]
        words += [*cover, str(private)]
    return words


def _private(folder: Path) -> Iterator[Path]:
    """What the caller may read and other users may not, such as /etc/shadow for root."""
    for path in folder.iterdir():
        mode = path.lstat().st_mode
        if stat.S_ISLNK(mode) or not os.access(path, os.R_OK):
            continue
        if not mode & stat.S_IROTH:
            yield path
        elif stat.S_ISDIR(mode):
            yield from _private(path)
