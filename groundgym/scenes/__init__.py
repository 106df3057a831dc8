"""What exists: primitives, scenes, cameras and samplers, in NumPy. Metres, with z up."""

from groundgym.scenes.camera import Camera
from groundgym.scenes.looks import Look, sample_look
from groundgym.scenes.rooms import Room, RoomObject, sample_room, sample_room_camera
from groundgym.scenes.samplers import sample_camera, sample_orbit, sample_scene
from groundgym.scenes.scene import Scene, SceneObject
from groundgym.scenes.supports import Support

__all__ = [
    "Camera",
    "Look",
    "Room",
    "RoomObject",
    "Scene",
    "SceneObject",
    "Support",
    "sample_camera",
    "sample_look",
    "sample_orbit",
    "sample_room",
    "sample_room_camera",
    "sample_scene",
]
