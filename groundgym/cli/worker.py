"""`groundgym worker`: serve a household simulator over gRPC."""

import argparse
import os
import signal
import time
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from pathlib import Path

from groundgym._checks import check_int
from groundgym.sim_bridge.backend import Backend
from groundgym.sim_bridge.security import TOKEN_VARIABLE, find_token
from groundgym.sim_bridge.server import serving

_POLL_S = 0.2


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--backend", choices=["mujoco", "isaac"], default="mujoco", help="default: %(default)s")
    add(
        "--address",
        default="127.0.0.1:50051",
        help="HOST:PORT or unix:/PATH (default: %(default)s); "
        f"any but a local one needs TLS, and a token in {TOKEN_VARIABLE}",
    )
    add("--tls-cert", type=Path, metavar="PEM", help="serve TLS with this certificate chain")
    add("--tls-key", type=Path, metavar="PEM", help="the certificate's private key")
    add("--max-episodes", type=int, metavar="N", help="at once (default: 16, or 1 for isaac)")
    add(
        "--idle-timeout",
        type=int,
        default=600,
        metavar="SECONDS",
        help="when full, evict an episode unused for this long (default: %(default)s)",
    )
    add("--isaac-config", type=Path, metavar="YAML", help="default: $GROUNDGYM_ISAAC_CONFIG")
    add("--check", action="store_true", help="say what the backend lacks on this host, and exit")
    # An environment passes its process id to the private worker that it starts.
    add("--parent", type=int, help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    if args.isaac_config and args.backend != "isaac":
        raise ValueError("--isaac-config needs --backend isaac")
    if args.check:
        return _check(args)
    if bool(args.tls_cert) != bool(args.tls_key):
        raise ValueError("--tls-cert and --tls-key go together")
    tls = (args.tls_key.read_bytes(), args.tls_cert.read_bytes()) if args.tls_key else None
    if args.max_episodes is None:
        args.max_episodes = 1 if args.backend == "isaac" else 16

    with (
        _open_backend(args) as backend,
        serving(
            backend,
            args.address,
            max_episodes=check_int("--max-episodes", args.max_episodes, 1, 1024),
            idle_s=check_int("--idle-timeout", args.idle_timeout, 0),
            token=find_token(),
            tls_key_and_chain=tls,
        ) as address,
    ):
        stop_signals = _catch_stop_signals()
        print(f"serving {args.backend} on {address}", flush=True)
        # Polling outlasts the thread that started the worker, which a parent-death signal does not.
        while not stop_signals and args.parent in (None, os.getppid()):
            time.sleep(_POLL_S)
    if args.parent:
        _leave_no_trace(Path(address.removeprefix("unix:")))
    return 0


def _catch_stop_signals() -> list[int]:
    """A list that grows with each request to stop, so that none cuts the clean-up short."""
    caught: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, lambda number, _: caught.append(number))
    return caught


def _open_backend(args: argparse.Namespace) -> AbstractContextManager[Backend]:
    if args.backend == "isaac":
        from groundgym.sim_bridge.isaac.backend import IsaacBackend
        from groundgym.sim_bridge.isaac.config import load_config

        return closing(IsaacBackend(load_config(args.isaac_config)))
    from groundgym.household.backend import MujocoBackend

    return nullcontext(MujocoBackend())


def _check(args: argparse.Namespace) -> int:
    if args.backend == "mujoco":
        with _open_backend(args) as backend:
            print(f"ok       mujoco offers {', '.join(backend.tasks)}")
        return 0
    from groundgym.sim_bridge.isaac.host import check_host

    findings = list(check_host(args.isaac_config))
    for finding in findings:
        print(f"{'ok' if finding.ok else 'MISSING':8} {finding.text}")
    return int(not all(finding.ok for finding in findings))


def _leave_no_trace(socket: Path) -> None:
    """Remove a private socket's folder, which a killed parent cannot, and exit at once."""
    with suppress(OSError):
        socket.unlink(missing_ok=True)
        socket.parent.rmdir()
    os._exit(0)  # A normal exit would wait for any chunk that is still running.
