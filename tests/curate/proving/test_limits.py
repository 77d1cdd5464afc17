import pytest

from hardwon.curate.proving.reproduction import Reproducer
from hardwon.curate.proving.sandbox import Bubblewrap, Limits
from proof_samples import stored, widget

SMALL = Limits(memory=100 << 20, tasks=20, disk=1 << 20)
HOLD = """python3 -c 'import time; data = b"x" * (30 << 20); time.sleep(600)'"""


@pytest.mark.parametrize(
    ("setup", "said"),
    [
        (f"for _ in 1 2 3 4; do (setsid {HOLD} &); done; sleep 600", "more than 100 MiB of memory"),
        ("for _ in {1..25}; do (setsid sleep 600 &); done; sleep 600", "more than 20 processes"),
        *((f"head -c 2M /dev/zero >{top}/big", "No space left") for top in ("/tmp", "/var/tmp", "/dev/shm")),
        ("head -c 2M /dev/zero >/dev/big", "Read-only"),
    ],
)
def test_a_run_that_uses_too_much_fails(tmp_path, setup, said):
    widget(tmp_path, setup=setup)
    verdict = Reproducer(Bubblewrap(SMALL), timeout=300).reproduce(stored(tmp_path))
    assert verdict.status == "failed" and said in verdict.reason + verdict.output
