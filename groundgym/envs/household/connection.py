"""Which worker an environment talks to, and how it gets there."""

import math
import os
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from groundgym._checks import check_choice
from groundgym.sim_bridge.launcher import WorkerProcess
from groundgym.sim_bridge.security import find_token, is_local

if TYPE_CHECKING:
    from groundgym.sim_bridge.client import WorkerClient

# The time that each backend's private worker gets to clean up. Only Isaac Sim has a container.
_GRACE_S = {"mujoco": 0.0, "isaac": 180.0}


@dataclass(frozen=True, kw_only=True)
class WorkerOptions:
    """HouseholdEnv's options of the same names."""

    backend: str | None
    address: str | None
    isaac_config: str | os.PathLike[str] | None
    timeout_s: float | None
    token: str | None = field(repr=False)
    tls: bool | str | os.PathLike[str]

    def __post_init__(self) -> None:
        if self.backend is not None:
            check_choice("backend", self.backend, _GRACE_S)
        if self.address is not None:
            is_local(self.address)
        elif self.token or self.tls:
            raise ValueError("token and tls are for a worker at an address")
        if self.isaac_config and (self.backend != "isaac" or self.address):
            raise ValueError("isaac_config needs backend='isaac', and no address")
        timeout_s = self.timeout_s
        if timeout_s is not None and not (isinstance(timeout_s, Real) and 0 < timeout_s < math.inf):
            raise ValueError(f"timeout_s must be a positive number, not {timeout_s!r}")

    def launch(self, *arguments: str) -> WorkerProcess:
        """Start a private worker."""
        backend = self.backend or "mujoco"
        arguments += ("--backend", backend)
        if self.isaac_config:
            arguments += ("--isaac-config", str(Path(self.isaac_config).absolute()))
        return WorkerProcess(arguments, grace_s=_GRACE_S[backend])

    def connect(self) -> "WorkerClient":
        """Connect to the worker at the address, or start a private one."""
        # Imported late, so that a process that only constructs environments can fork safely.
        from groundgym.sim_bridge.client import WorkerClient

        if self.address is None:
            return WorkerClient(self.launch(), timeout_s=self.timeout_s)

        client = WorkerClient(
            self.address,
            timeout_s=self.timeout_s,
            token=find_token(self.token),
            tls=self.tls if isinstance(self.tls, bool) else Path(self.tls),
        )
        if self.backend not in (None, client.backend):
            client.close()
            raise ValueError(
                f"the worker at {self.address} runs {client.backend}, not {self.backend}"
            )
        return client


class SharedWorker:
    """One worker for several envs. A private one starts when it is first needed, or has died."""

    def __init__(self, options: WorkerOptions, episodes: int) -> None:
        self._options, self._episodes = options, episodes
        self._process: WorkerProcess | None = None

    def connect(self) -> "WorkerClient":
        from groundgym.sim_bridge.client import WorkerClient

        if self._options.address:
            return self._options.connect()
        if self._process is None or self._process.cause_of_death():
            self.stop()
            self._process = self._options.launch("--max-episodes", str(self._episodes))
        return WorkerClient(self._process, timeout_s=self._options.timeout_s, shared=True)

    def stop(self) -> None:
        if self._process:
            self._process.stop()
