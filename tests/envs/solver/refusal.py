class Refusal(Exception):
    """The words or the scene leave a question without one clear answer."""


def require(condition, reason):
    if not condition:
        raise Refusal(reason)


def only(found, what):
    """The single member of `found`."""
    found = list(found)
    require(len(found) == 1, f"expected one {what}, and found {len(found)}")
    return found[0]
