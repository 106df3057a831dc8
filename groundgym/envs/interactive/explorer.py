"""The player behind `solve()`. It is given its views and its own motion, and never the home."""

import cmath
import math
from collections.abc import Callable, Mapping
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.interactive.actions import Action, Answer, Look, Move, Turn
from groundgym.envs.interactive.body import START_PITCH_DEG, Pose
from groundgym.envs.interactive.floor_map import HEADINGS, TURN_DEG, FloorMap, Stops
from groundgym.envs.interactive.tasks import HOSTS, REACH_M, Query, Task
from groundgym.scenes.primitives import Floats
from groundgym.scenes.rooms import RoomObject

VIEW_PX = (160, 120)
_GLIMPSE_PX = 6  # In a view of that size.
_WORTH_A_LOOK_M2 = 0.4  # And more for a view that takes several moves.
_WALK_COST = 1.4  # In turns. It is wise to look about before walking on.
_MAX_WALKS = 5
_CLOSE_LOOK_M = (1.5, 2.8)
_NEW_ANGLE_M = 0.9


class Explorer:
    """Heads for the most unseen floor a move, and takes a closer look at what it half sees."""

    def __init__(self, task: Task, query: Query, start: Pose) -> None:
        self._task, self._query, self._start = task, query, start
        self._map = FloorMap(start)
        self._glimpsed: dict[int, RoomObject] = {}
        self._known: dict[int, RoomObject] = {}
        self._looked_from: dict[complex, list[complex]] = {}

    def act(
        self, pose: Pose, depth_m: NDArray[np.float32], pixels: Mapping[RoomObject, int]
    ) -> Action | None:
        """The next action, given a view's depths and the things in it. None is giving up."""
        task, query = self._task, self._query
        self._map.add(pose.camera(*VIEW_PX), depth_m)
        for thing, count in pixels.items():
            if thing.item.kind in (*query.subjects, *query.options) and count >= _GLIMPSE_PX:
                (self._known if count >= task.clear_px else self._glimpsed)[thing.id] = thing
        known = list(self._known.values())
        answer = task.deduce(query, known)
        if answer and task.name == "goto":
            return self._approach(pose, known[0], answer) or self._search(pose)
        if answer and task.name != "count":
            return Answer(answer=answer)
        for point_m, radius_m in self._leads():
            if action := self._inspect(pose, point_m, radius_m):
                return action
        return self._search(pose) or (Answer(answer=answer) if answer else None)

    def _leads(self) -> list[tuple[complex, float]]:
        """The places that want a closer look, each with the radius of what stands there."""
        leads = []
        for thing in (self._glimpsed | self._known).values():
            area, kind = thing.footprint, thing.item.kind
            if kind in HOSTS:
                is_under = HOSTS[kind] == "under"
                point_m = area[:2] if is_under else area.to_world(-area.half_x_m - 0.25, 0)
                return [(complex(*point_m), area.half_y_m if is_under else 0.2)]
            if thing.id not in self._known and self._task.name != "hidden":
                leads.append((complex(*area[:2]), math.hypot(*area[2:4])))
        return leads

    def _search(self, pose: Pose) -> Action | None:
        best_m2, best = 0.0, None
        for stops in islice(self._map.stops(pose, self._heading(pose)), _MAX_WALKS + 1):
            moves = _WALK_COST * stops.walks + (np.arange(HEADINGS) != stops.headings[:, None])
            is_worth_it = (stops.unseen_m2 > _WORTH_A_LOOK_M2 * np.sqrt(moves + 1)) & (moves > 0)
            rates_m2 = is_worth_it * stops.unseen_m2 / np.maximum(moves, 1)
            stop, heading = divmod(int(rates_m2.argmax()), HEADINGS)
            if rates_m2[stop, heading] > best_m2:
                best_m2, best = rates_m2[stop, heading], self._toward(pose, stops, stop, heading)
            if best and stops.walks >= 2:
                break
        return best

    def _inspect(self, pose: Pose, point_m: complex, radius_m: float) -> Action | None:
        """Get a clear view of a point, from somewhere that has not been tried."""
        tried, here_m = self._looked_from.setdefault(point_m, []), complex(pose.x_m, pose.y_m)
        is_near = _CLOSE_LOOK_M[0] < abs(point_m - here_m) < _CLOSE_LOOK_M[1]
        if is_near and abs(self._off_deg(pose, point_m)) < 35:
            tried.append(here_m)

        def suits(stops: Stops, away_m: Floats) -> np.ndarray:
            is_new = (abs(stops.points_m[:, None] - np.array(tried)) > _NEW_ANGLE_M).all(axis=1)
            return is_new & (away_m > _CLOSE_LOOK_M[0]) & (away_m < _CLOSE_LOOK_M[1])

        return self._face(pose, point_m, radius_m, suits)

    def _approach(self, pose: Pose, goal: RoomObject, answer: str) -> Action | None:
        area = goal.footprint
        point_m, near_m = complex(*area[:2]), 0.8 * REACH_M
        if area.distance_m(*np.array(pose[:2])) < near_m and abs(self._off_deg(pose, point_m)) < 35:
            if pose.pitch_deg == START_PITCH_DEG:  # From this near, it is below the view.
                return Look(direction="down", degrees=30)
            return Answer(answer=answer)

        def suits(stops: Stops, away_m: Floats) -> np.ndarray:
            return area.distance_m(stops.points_m.real, stops.points_m.imag) < near_m

        return self._face(pose, point_m, math.hypot(*area[2:4]), suits)

    def _face(
        self,
        pose: Pose,
        point_m: complex,
        radius_m: float,
        suits: Callable[[Stops, Floats], np.ndarray],
    ) -> Action | None:
        """The first move toward facing a point from the nearest stop that suits."""
        for stops in islice(self._map.stops(pose, self._heading(pose)), _MAX_WALKS):
            away_m = point_m - stops.points_m
            headings = (away_m[:, None] / self._map.rays).real.argmax(axis=1)
            sight_m = stops.sight_m[np.arange(len(headings)), headings]
            allowed = suits(stops, np.abs(away_m)) & (sight_m > abs(away_m) - radius_m - 0.25)
            if allowed.any():
                ahead = np.cos(np.angle(away_m / self._map.rays[stops.headings]))
                stop = int(np.where(allowed, ahead, -2).argmax())
                return self._toward(pose, stops, stop, int(headings[stop]))
        return None

    def _toward(self, pose: Pose, stops: Stops, stop: int, heading: int) -> Action:
        """The first move toward looking along a heading from a stop."""
        turns = int(stops.first_headings[stop] if stops.walks else heading) - self._heading(pose)
        left_deg = math.remainder(turns * TURN_DEG, 360)
        turn = Turn(direction="right" if left_deg < 0 else "left", degrees=abs(left_deg))
        return Move(meters=stops.first_m[stop], **turn.model_dump()) if stops.walks else turn

    def _heading(self, pose: Pose) -> int:
        return round((pose.heading_deg - self._start.heading_deg) / TURN_DEG) % HEADINGS

    def _off_deg(self, pose: Pose, point_m: complex) -> float:
        bearing_deg = math.degrees(cmath.phase(point_m - complex(pose.x_m, pose.y_m)))
        return math.remainder(bearing_deg - pose.heading_deg, 360)
