"""The ray tracer: primitives, lights and cameras in, pixels out. JAX loads on the first render."""

from groundgym.renderers.api import render, render_batch, render_on_device
from groundgym.renderers.output import DeviceRender, Render

__all__ = ["DeviceRender", "Render", "render", "render_batch", "render_on_device"]
