"""Finding things in clouds of points, in base_link. It is also sent into the sandbox as text."""

import math

import numpy as np

CELL_M = 0.012
MACHINE_M = 0.365  # To the hopper's rim.


def without_hands(points, hands):
    """The (n, 3) points that are real, near, and no part of a hand or a forearm."""
    points = points.reshape(-1, 3)
    points = points[np.hypot(points[:, 0], points[:, 1]) < 2.2]
    for hand in hands.values():
        offset = points - (hand["x"], hand["y"], hand["z"])
        along = (offset @ hand["fingers"]).clip(-0.45, -0.05)
        points = points[np.linalg.norm(offset - np.outer(along, hand["fingers"]), axis=1) > 0.11]
    return points


def surface_m(points, low_m, high_m):
    """The height of the largest level surface between two heights."""
    counts, edges = np.histogram(points[:, 2], np.arange(low_m, high_m, 0.004))
    return np.median(points[abs(points[:, 2] - edges[counts.argmax()] - 0.002) < 0.004, 2])


def things_on(points, surface, tallest_m):
    """Each separate group of the points above a surface."""
    points = points[(points[:, 2] > surface + 0.015) & (points[:, 2] < surface + tallest_m)]
    cells, owners = np.unique(np.floor(points[:, :2] / CELL_M), axis=0, return_inverse=True)
    left = {(x, y): n for n, (x, y) in enumerate(cells.tolist())}
    while left:
        group = [left.popitem()]
        for (x, y), _ in group:
            around = ((x + dx, y + dy) for dx in range(-2, 3) for dy in range(-2, 3))
            group += [(cell, left.pop(cell)) for cell in around if cell in left]
        if len(found := points[np.isin(owners.ravel(), [n for _, n in group])]) > 12:
            yield found


def toward(heading_rad):
    return np.array([math.cos(heading_rad), math.sin(heading_rad), 0.0])


def middle(points):
    return (points.min(axis=0) + points.max(axis=0)) / 2


def face_heading(points, about_rad):
    """The heading that meets the flattest upright face squarely."""

    def flatness(heading_rad):
        along = np.sort(points @ toward(heading_rad))
        return (np.searchsorted(along, along + 0.003) - np.arange(len(along))).max()

    headings = about_rad + np.linspace(-0.7, 0.7, 71)
    scores = np.array([flatness(each) for each in headings])
    return headings[scores >= 0.97 * scores.max()].mean()


def hopper(points, counter):
    """The middle of the rim, which is a ring with nothing above it."""
    for thing in things_on(points, counter + MACHINE_M - 0.04, 0.15):
        size = np.ptp(thing, axis=0)
        is_ring = abs(size[:2] - 0.145).max() < 0.04
        if is_ring and abs(thing[:, 2].max() - counter - MACHINE_M) < 0.012:
            return np.array([*middle(thing)[:2], counter + MACHINE_M])
    return None


def button(points, rim):
    """The middle of what stands out from the machine's panel, and the heading to press it at."""
    near = points[np.linalg.norm(points[:, :2] - rim[:2], axis=1) < 0.17]
    band = near[abs(near[:, 2] - (rim[2] - 0.115)) < 0.03]
    heading_rad = face_heading(band, math.atan2(rim[1], rim[0]))
    depth = band @ toward(heading_rad)
    return middle(band[depth < depth.min() + 0.005]), heading_rad
