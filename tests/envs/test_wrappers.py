import re

import gymnasium as gym
import numpy as np
import pytest
from stable_baselines3.common.env_checker import check_env

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.envs.questions.parts import Solution
from groundgym.envs.wrappers import DiscreteAnswers


@pytest.mark.parametrize("task", QUESTION_TYPES.values(), ids=QUESTION_TYPES)
def test_some_action_earns_the_full_reward(task):
    if task.answer_type == "points":
        with pytest.raises(ValueError, match="not discrete"):
            DiscreteAnswers(gym.make(task.env_id))
        return
    env = DiscreteAnswers(gym.make(task.env_id))
    for seed in range(3):
        observation, _ = env.reset(seed=seed)
        assert observation in env.observation_space
        rewards = [env.unwrapped.problem.score(answer).reward for answer in env.answers]
        assert env.step(np.argmax(rewards))[1:3] == (1, True)
        assert rewards.count(1) <= 2


@pytest.mark.filterwarnings("ignore:.*unconventional shape")
def test_a_mix_with_video_passes_stable_baselines3s_check():
    env = DiscreteAnswers(gym.make("SpatialMix-v0", tasks=["relation", "video_count"]))
    check_env(env)
    assert env.answers == ("yes", "no", *"12345678")
    assert env.observation_space["image"].shape == (240, 320, 24)
    env.reset(options={"difficulty": "easy"})
    assert env.unwrapped.problem.answer in env.answers


def test_the_words_of_the_single_picture_questions_have_ids_of_their_own():
    env = DiscreteAnswers(gym.make("SpatialCount-v0"))
    tasks = [name for name in ProblemGenerator().tasks if QUESTION_TYPES[name].modality == "image"]
    problems = ProblemGenerator(tasks).generate(range(100))
    plain = [QUESTION_TYPES[p.task].pose(p.query, Solution(p.answer, [])).prompt for p in problems]
    words = {word for prompt in plain for word in re.findall("[a-z]+", prompt.lower())}
    ids = {env.encode(word, problems[0].images)["question"][0] for word in words}
    assert len(ids) == len(words) > 40
    assert 0 not in ids


def test_actions_are_read_in_strict_mode():
    env = DiscreteAnswers(gym.make("SpatialCount-v0", strict=True))
    env.reset(seed=0)
    assert env.step(int(env.unwrapped.problem.answer))[1] == 1


def test_a_difficulty_whose_answers_have_no_action_is_refused():
    env = DiscreteAnswers(gym.make("SpatialCount-v0"))
    env.reset(seed=0, options={"difficulty": "easy"})
    assert "easy" in env.unwrapped.problem.id
    with pytest.raises(ValueError, match="some answers at hard have no action"):
        env.reset(options={"difficulty": "hard"})


@pytest.mark.parametrize("action", [-1, 7, "3", 2.5])
def test_a_bad_action_is_refused_and_the_question_stays_open(action):
    env = DiscreteAnswers(gym.make("SpatialCount-v0"))
    env.reset(seed=0)
    with pytest.raises(ValueError, match="from 0 to 6"):
        env.step(action)
    assert env.step(3)[4]["parsed"] == "3"
