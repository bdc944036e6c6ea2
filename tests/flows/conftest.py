import pytest

from seedloft.flows.environment import NO_TELEMETRY


@pytest.fixture(autouse=True)
def prefect_home(monkeypatch, tmp_path):
    """Importing Prefect writes to its home folder, so tests import it only after this."""
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    for name, value in {**NO_TELEMETRY, "PREFECT_HOME": str(tmp_path / "prefect-home")}.items():
        monkeypatch.setenv(name, value)
    return tmp_path / "prefect-home"
