import pytest

from groundgym.envs import QUESTION_TYPES, generate_questions
from groundgym.envs.questions.parts import Solution
from groundgym.envs.questions.tabletop.count import CountQuery
from groundgym.envs.questions.tabletop.relation import RelationQuery
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.renderers import render
from groundgym.scenes import Camera, Scene, SceneObject
from tests.envs.test_contract import SIZE

CAMERA = Camera(position_m=(0, -7, 1), look_at_m=(0, 0, 0.3), **SIZE)


def scene_of(*items):
    objects = [
        SceneObject(
            id=10 + n,
            size=size,
            color=color,
            shape=shape,
            material="rubber",
            position_m=(x, y, 0.55 if size == "large" else 0.3),
        )
        for n, (size, color, shape, x, y) in enumerate(items)
    ]
    return Scene(id="mine", objects=objects, light_dir=(0, -0.5, 1))


def count_spheres(pixels, width=320, height=240):
    scene = scene_of(("small", "red", "sphere", 0, 0), ("small", "blue", "sphere", 2, 0))
    camera = Camera(position_m=(0, -7, 1), look_at_m=(0, 0, 0), width=width, height=height)
    sight = Sight(scene, [camera], [{10: 500, 11: pixels}])
    solution = CountQuery({"shape": "sphere"}).solve(sight)
    return solution and solution.answer


def test_an_object_that_barely_shows_spoils_a_count_at_any_resolution():
    assert [count_spheres(pixels) for pixels in (0, 1, 39, 40)] == ["1", None, None, "2"]
    assert [count_spheres(pixels, 160, 120) for pixels in (9, 10)] == [None, "2"]
    assert [count_spheres(pixels, 640, 480) for pixels in (159, 160)] == [None, "2"]


def test_a_hidden_object_is_neither_counted_nor_named():
    scene = scene_of(
        ("large", "red", "cube", 0, 0),
        ("small", "blue", "sphere", 0, 1.2),
        ("small", "green", "cylinder", 2, 0),
    )
    assert set(render(scene, CAMERA).visible_pixels()) == {10, 12}
    problems = generate_questions(scene, CAMERA, per_type=100)
    plain = [QUESTION_TYPES[p.task].pose(p.query, Solution(p.answer, [])) for p in problems]
    answers = {question.question: question.answer for question in plain}
    assert answers["How many spheres are there?"] == "0"
    assert answers["Is the cube to the left of the cylinder?"] == "yes"
    assert not any("the sphere" in question for question in answers)
    assert len({problem.id for problem in problems}) == len(answers) == len(problems)


def test_a_name_that_fits_two_objects_is_declined():
    scene = scene_of(
        *[("small", "red", "cube", x, 0) for x in (-2, 0)], ("small", "red", "sphere", 2, 0)
    )
    sight = Sight(scene, [CAMERA], [render(scene, CAMERA).visible_pixels()])
    assert RelationQuery({"shape": "cube"}, {"shape": "sphere"}, "left").solve(sight) is None
    assert generate_questions(scene, CAMERA, tasks=["relation", "distance", "closest"]) == []


def test_an_empty_scene_has_only_counts_of_zero():
    assert {(p.task, p.answer) for p in generate_questions(scene_of(), CAMERA)} == {("count", "0")}


def test_the_cameras_choose_between_image_and_video_types():
    scene = scene_of(("large", "red", "cube", 0, 0), ("large", "blue", "cube", 2, 0))
    assert {p.task for p in generate_questions(scene, [CAMERA] * 2)} == {"video_distance"}
    with pytest.raises(ValueError, match="'count', 'count_relation'"):
        generate_questions(scene, CAMERA, tasks="video_count")
    with pytest.raises(ValueError, match="number of cameras"):
        generate_questions(scene, [])


def test_no_video_question_rests_on_a_frame_that_thinning_drops():
    scene = scene_of(
        *[("large", hue, "cube", x, 0) for hue, x in (("red", -4), ("blue", 0), ("green", 4))]
    )
    left, right = (
        Camera(position_m=(x, -7, 1), look_at_m=(x, 0, 0.3), **SIZE) for x in (-2.5, 2.5)
    )

    def counts(*cameras):
        return {p.answer for p in generate_questions(scene, cameras, tasks="video_count")}

    assert counts(left, right) == counts(*[left] * 8, *[right] * 8) == {"3"}
    assert counts(left, right, *[left] * 14) == set()
