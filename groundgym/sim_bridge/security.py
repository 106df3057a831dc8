"""Workers' addresses and tokens, read the same way at both ends."""

import os
import re

from groundgym._network import is_loopback

TOKEN_VARIABLE = "GROUNDGYM_WORKER_TOKEN"

_ADDRESS = re.compile(r"(?P<host>\[[0-9A-Fa-f:.]+\]|[\w.-]+):(?P<port>[0-9]{1,5})")
_TOKEN = re.compile(r"[!-~]{16,1024}")


def is_local(address: str) -> bool:
    """Whether only this machine can reach `address`. A ValueError if it is no address."""
    if isinstance(address, str) and address.startswith("unix:/"):
        return True
    match = _ADDRESS.fullmatch(address) if isinstance(address, str) else None
    if not match or int(match["port"]) > 65535:
        raise ValueError(f"address must be HOST:PORT or unix:/PATH, not {address!r}")
    return is_loopback(match["host"])


def find_token(token: str | None = None) -> str | None:
    """The given token, else the one in the environment, else None."""
    token = (token or os.environ.get(TOKEN_VARIABLE, "")).strip()
    if token and not _TOKEN.fullmatch(token):
        raise ValueError("a worker's token must be 16 to 1024 ASCII characters without spaces")
    return token or None
