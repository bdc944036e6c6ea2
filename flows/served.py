"""One collection under `seedloft serve`: its deployments, and its runs, one at a time.

Prefect's own runner would start every run that was missed, several at once on one collection.
"""

from contextlib import suppress
from datetime import UTC, datetime
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import State
from prefect.client.schemas.responses import SetStateStatus
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Crashed, Pending

from ..core.errors import SeedloftError
from ..core.folder import Folder
from ..core.progress import Progress
from ..stages.collection import open_collection
from ..stages.collection.schedule import ScheduledJob, due_times, routines
from .deployments import FLOWS, deploy
from .run_process import RunProcess


class Served:
    def __init__(self, client: SyncPrefectClient, folder: Folder, label: str, progress: Progress) -> None:
        self._client, self._folder, self._label, self._progress = client, folder, label, progress
        self._routines: list[ScheduledJob] = []
        self._deployments: dict[str, UUID] = {}
        self._settings_seen: int | None = None
        self._mistake = ""
        self.running: RunProcess | None = None

    def open(self) -> None:
        self._register()
        active = {"type": {"any_": ["PENDING", "RUNNING", "CANCELLING"]}}
        of_ours = {"deployment_id": {"any_": [*self._deployments.values()]}, "state": active}
        for run in self._client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(of_ours)):
            self._end(run.id, Crashed(message="The process was killed."))

    def tend(self) -> None:
        """Note the end or the cancelling of its run, and take up a change of settings."""
        if self.running and self.running.has_ended:
            self._conclude(Crashed(message="The run's process ended before its work did."))
            self._settings_seen = None  # the run may have made work for another stage
        elif self.running:
            state = self._state_of(self.running.flow_run)
            if not state or state.is_cancelling() or state.is_cancelled():
                self.running.interrupt()
                self._conclude(Cancelled(message="Cancelled in Prefect."), overruling=True)
        elif self._settings_seen != self._settings_changed_at():
            try:
                self._register()
                self._mistake = ""
            except SeedloftError as error:
                self._settings_seen = self._settings_changed_at()
                if self._mistake != str(error):
                    self._say(f"{error} Until that is mended, the schedule stays as it was.")
                self._mistake = str(error)

    def start_next(self) -> None:
        """Start the run that has waited longest. It stands for all others that would do the same."""
        names: dict[UUID | None, str] = {deployment: name for name, deployment in self._deployments.items()}
        now = datetime.now(UTC)
        due = sorted(
            self._client.get_scheduled_flow_runs_for_deployments([*self._deployments.values()], now),
            key=lambda run: (run.expected_start_time or now, [*FLOWS].index(names[run.deployment_id])),
        )
        if not due:
            return
        work = (due[0].deployment_id, due[0].parameters)
        *missed, chosen = [run for run in due if (run.deployment_id, run.parameters) == work]
        for run in missed:
            self._end(run.id, Cancelled(name="Skipped", message="A later run does this work."))
        if self._client.set_flow_run_state(chosen.id, Pending()).status == SetStateStatus.ACCEPT:
            self.running = RunProcess(names[chosen.deployment_id], chosen.id)
            self._say(f"{FLOWS[self.running.name].name} started")

    def close(self) -> None:
        if self.running:
            self._conclude(Cancelled(message="`seedloft serve` was stopped."), overruling=True)
        for deployment in self._deployments.values():
            self._client.pause_deployment(deployment)

    def _register(self) -> None:
        seen, now = self._settings_changed_at(), datetime.now(UTC)
        wanted = routines(open_collection(self._folder.root))
        if wanted != self._routines:
            schedules = {routine.name: routine.schedule for routine in wanted} | {"pipeline": None}
            for dropped in self._deployments.keys() - schedules.keys():
                with suppress(ObjectNotFound):  # it may have been deleted in the UI
                    self._client.pause_deployment(self._deployments[dropped])
            self._deployments = {
                name: deploy(self._client, self._folder, name, schedule)
                for name, schedule in schedules.items()
            }
            times = due_times(self._folder, wanted, now)
            for routine in wanted:
                if routine not in self._routines:
                    self._begin(
                        routine, min((times[s] for s in routine.stages if s in times), default=None), now
                    )
            self._routines = wanted
        self._settings_seen = seen

    def _begin(self, routine: ScheduledJob, due_at: datetime | None, now: datetime) -> None:
        """Prefect schedules only the future, so what is due already is asked for here."""
        when = ""
        if due_at and due_at <= now:
            self._client.create_flow_run_from_deployment(self._deployments[routine.name])
            when = "; due now"
        elif due_at:
            when = f"; next at {due_at.astimezone():%Y-%m-%d %H:%M}"
        plan = f"runs {routine.wording}{when}" if routine.schedule else "is not scheduled"
        self._say(f"{FLOWS[routine.name].name} {plan}")

    def _conclude(self, unfinished: State, *, overruling: bool = False) -> None:
        """`unfinished` is the state for a run that has no end of its own, or that we made crash."""
        assert self.running
        self.running.wait()
        state = self._state_of(self.running.flow_run)
        if state and (not state.is_final() or (overruling and state.is_crashed())):
            self._end(self.running.flow_run, state := unfinished)
        state = state or unfinished
        lines = (state.message or "").splitlines()
        if self.running.name == "harvest" and state.is_completed():  # it has lines for each of many blogs
            lines = [line for line in lines if not line.startswith(("http", " "))]
        self._say("\n    ".join([f"{FLOWS[self.running.name].name} {(state.name or '').lower()}", *lines]))
        self.running = None

    def _state_of(self, flow_run: UUID) -> State | None:
        try:
            return self._client.read_flow_run(flow_run).state
        except ObjectNotFound:
            return None

    def _end(self, flow_run: UUID, state: State) -> None:
        self._client.set_flow_run_state(flow_run, state, force=True)

    def _settings_changed_at(self) -> int:
        try:
            return self._folder.settings.stat().st_mtime_ns
        except OSError:
            return 0

    def _say(self, message: str) -> None:
        self._progress.say(f"{datetime.now().astimezone():%Y-%m-%d %H:%M}  {self._label}: {message}")
