"""Spatial reasoning and household robot benchmarks as Gymnasium environments.

Importing this package registers the ids, and loads neither JAX, MuJoCo, gRPC nor torch.
"""

from groundgym import _fork  # noqa: F401  It has to be watching before any fork.
from groundgym.envs import registration as _registration

__version__ = "0.1.0"
__all__ = ["__version__"]

_registration.register()
