"""Doubles of upstream's host-side commands and of `docker run`, with their documented demands.

Run as `upstream.py python -m MODULE ...` or `upstream.py docker run ...`.
"""

import argparse
import json
import os
import re
import sys
from pathlib import Path

IMAGE_ID = "sha256:" + "ab" * 32
RELOCATION, ALIAS = "stock_wooden_tray_interference", "/legacy/room.usda"


def parse(arguments, required, optional=(), switches=()):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in (*required, *optional):
        parser.add_argument(f"--{name}", required=name in required)
    for name in switches:
        parser.add_argument(f"--{name}", action="store_true")
    return parser.parse_args(arguments)


def restore(arguments):
    args = parse(
        arguments, ["runtime", "image", "release", "task", "episode", "output", "docker-host"]
    )
    assert args.docker_host == os.environ["DOCKER_HOST"]
    assert 1 <= int(args.episode) <= 30
    output, runtime, aliases = Path(args.output), Path(args.runtime), []
    if args.task == RELOCATION:
        runtime = output.with_name(f"{output.name}-relocation-runtime")
        (runtime / "source").mkdir(parents=True)
        aliases = [{"source": str(runtime / "room.usda"), "target": ALIAS, "read_only": True}]
    source = runtime / "source"
    output.mkdir()
    if os.environ.get("DOUBLE_FAULT") == "restore":
        sys.exit("Saved-state member differs from its release index")
    launch = source / f"launch-{args.task}-{args.episode}.json"
    with launch.open("x") as file:  # So that restoring an episode twice fails.
        json.dump({"task": args.task}, file)
    selection = {"runtime": str(runtime), "source_root": str(source), "launch": str(launch)}
    selection["readonly_resource_aliases"] = aliases
    if args.task == "tidy_room":
        selection["public_input_binding"] = str(output / "binding.json")
    (output / "selection.json").write_text(json.dumps(selection))


def namespace(arguments):
    switches = ["prepare-native", "run", "print-command"]
    args = parse(arguments, ["runtime", "image", "name"], ["gpu", "lock-root"], switches)
    assert re.fullmatch("[A-Za-z0-9_-]{1,80}", args.name)
    caches = Path(args.runtime, "native_deployments", args.name)
    if args.prepare_native:
        caches.mkdir(parents=True)
        return
    assert args.print_command
    assert caches.is_dir()
    command = [
        *("docker", "run", "--rm", "--interactive", "--name", "rab-example-0", "--network", "none"),
        *("--env", f"OMNI_KIT_ACCEPT_EULA={os.environ['OMNI_KIT_ACCEPT_EULA']}"),
        *("--mount", f"type=bind,src={args.runtime},dst=/job"),
        *("--mount", f"type=bind,src={args.lock_root},dst=/locks"),
        *(IMAGE_ID, "/usr/local/bin/python3.11", "-m", "demo", "--image-id", IMAGE_ID),
    ]
    print(json.dumps(command, indent=2))


def docker_run(arguments):
    options, inside = arguments[: arguments.index(IMAGE_ID)], arguments[arguments.index("-m") + 1 :]
    assert options[options.index("--network") + 1] == "none"
    assert inside[0] == "robotagentbench.model_examples.native_worker"
    required = ["runtime", "sdk-site", "launch", "output", "lock-root", "gpu"]
    args = parse(inside[1:], required, ["input-root", "public-input-binding"], ["execute"])
    assert args.execute
    mounts = re.findall(r"dst=([^,\n]+)", "\n".join(options))
    for path in filter(None, (args.launch, args.output, args.lock_root, args.public_input_binding)):
        assert any(Path(path).is_relative_to(mount) for mount in mounts), f"{path} is not mounted"
    task = json.loads(Path(args.launch).read_text())["task"]
    assert bool(args.public_input_binding) == (task == "tidy_room")
    assert f"type=bind,src={args.runtime},dst=/job" in options
    if task == RELOCATION:
        assert f"type=bind,src={args.runtime}/room.usda,dst={ALIAS},readonly" in options
    owner = Path(args.output).relative_to(Path(args.runtime, "source")).parts[2]
    assert (owner == "long_task_eval_setup_v1") == (task == "long_task_16")
    Path(os.environ["DOUBLE_CONTAINERS"], options[options.index("--name") + 1]).touch()
    Path(args.output).with_name("gpu").write_text(args.gpu)
    simulator = Path(__file__).with_name("simulator.py")
    os.execv(sys.executable, [sys.executable, simulator, task, args.output])


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["python", "-m", "robotagentbench", "--version"]:
            print("0.1")
        case ["python", "-m", "robotagentbench.model_examples.docker_workflow", "restore", *rest]:
            restore(rest)
        case ["python", "-m", "robotagentbench.namespace", *rest]:
            namespace(rest)
        case ["docker", "run", *rest]:
            docker_run(rest)
        case _:
            sys.exit(f"unknown command: {sys.argv[1:]}")
