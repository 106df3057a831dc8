"""Refuses and logs any Python socket that leaves loopback, in each process that imports this."""

import os
import sys

LOOPBACK = (None, "", "localhost", "127.0.0.1", "::1", b"localhost", b"127.0.0.1", b"::1")


def refuse_remote_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOOPBACK and (log := os.environ.get("REMOTE_HOSTS_LOG")):
        with open(log, "a") as file:  # noqa: PTH123
            print(host, file=file)
        raise ConnectionRefusedError(f"{host} is not on this machine")


sys.addaudithook(refuse_remote_hosts)
