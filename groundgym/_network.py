"""Which addresses stay on this machine, where a secret may travel in clear."""

import ipaddress


def is_loopback(host: str | None) -> bool:
    """Whether a host is `localhost` or a loopback address. No name is looked up."""
    try:
        return ipaddress.ip_address((host or "").strip("[]")).is_loopback
    except ValueError:
        return (host or "").lower() == "localhost"
