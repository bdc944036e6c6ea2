"""What the tests in stages/status/test_status.py share with their longer scenarios."""

from seedloft.core.progress import Outcome
from seedloft.store.queries import runs


def record(folder, state, *failures):
    runs.end_run(folder, runs.begin_run(folder, "harvest"), state, Outcome(failures=list(failures)))
