import pytest
import transformers
from trl import GRPOConfig, GRPOTrainer

from groundgym.envs import ProblemGenerator
from groundgym.rewards import FORMAT_INSTRUCTION
from groundgym.training import answer_reward, format_reward, problem_dataset
from groundgym.training.runs import vlm
from tests.training.conftest import END, script, thinker
from tests.training.test_grpo import samples, settings, train

(PROBLEM,) = ProblemGenerator("count").generate([0])
N = PROBLEM.answer


def rewards(folder, monkeypatch, model, texts, *, opens=False, funcs=answer_reward, **options):
    """Each function's rewards in a user's own trainer, whose model says `texts`, and its log."""
    processor = thinker(transformers.AutoProcessor.from_pretrained(model), opens=opens)
    arguments = settings(model, folder)["trainer"] | {"per_device_train_batch_size": len(texts)}
    trainer = GRPOTrainer(
        str(model),
        reward_funcs=funcs,
        processing_class=processor,
        train_dataset=problem_dataset("count", num_problems=8, **options),
        args=GRPOConfig(folder, **arguments),
    )
    script(monkeypatch, trainer.model, processor, texts)
    trainer.model.train()
    trainer._generate_and_score_completions([trainer.train_dataset[0]] * len(texts))
    return [list(each) for each in trainer._logs["rewards"].values()], trainer._metrics["train"]


def test_a_cut_off_completion_earns_only_what_it_committed_to(tiny_model, tmp_path, monkeypatch):
    texts = [f"I see {N}{END}", f"I see {N}", f"<answer>{N}</answer> as", f"<think>Answer: {N}."]
    earned, log = rewards(tmp_path, monkeypatch, tiny_model, texts)
    assert earned == [[1, 0, 1, 0]]
    assert log["truncated/count"] == [0.75]


def test_nothing_is_earned_inside_a_block_that_the_template_opened(
    tiny_model, tmp_path, monkeypatch
):
    texts = [f"Answer: {N}. Or", f"Answer: 99.</think>{N}{END}"]
    assert rewards(tmp_path, monkeypatch, tiny_model, texts, opens=True)[0] == [[0, 1]]


@pytest.mark.parametrize(("option", "outside"), [("in_block", 1), ("strict", 0)])
def test_the_format_is_a_readable_answer_in_its_block(
    tiny_model, tmp_path, monkeypatch, option, outside
):
    texts = [f"<answer>{N}</answer>{END}", f"{N}{END}", f"<answer>hm</answer>{END}"]
    texts.append(f"<think><answer>{N}</answer>")
    options = {option: True, "funcs": [answer_reward, format_reward]}
    earned, _ = rewards(tmp_path, monkeypatch, tiny_model, texts, **options)
    assert earned == [[1, outside, 0, 0], [1, 0, 0, 0]]


def test_a_format_that_is_not_asked_for_is_not_rewarded(tiny_model, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="pass in_block=True"):
        rewards(tmp_path, monkeypatch, tiny_model, [f"3{END}"] * 2, funcs=format_reward)


@pytest.mark.parametrize("change", [{"format_weight": 0.5}, {"strict": True}], ids=str)
def test_a_run_asks_for_what_it_rewards(tiny_model, tmp_path, monkeypatch, change):
    asked, load_model = [], vlm.load_model

    def scripted(*args, **kwargs):
        model, processor = load_model(*args, **kwargs)

        def generate(input_ids, **_):
            asked.extend(processor.batch_decode(input_ids))
            texts = [f"<answer>{N}</answer>{END}", f"{N}{END}", f"I see {N}", "Hm"]
            script(monkeypatch, model, processor, texts[: len(input_ids)])
            tokens, model.generate = model.generate(input_ids), generate
            return tokens

        model.generate = generate
        return model, processor

    monkeypatch.setattr(vlm, "load_model", scripted)
    trainer = {"max_steps": 1, "num_generations": 4}
    train(settings(tiny_model, tmp_path, trainer, system="Be exact.", **change))
    assert len(asked) == 1 + 4 + 2
    assert all(FORMAT_INSTRUCTION in text and "System: Be exact." in text for text in asked)
    rows = samples(tmp_path)
    assert [row["accuracy"] for row in rows] == [1, "strict" not in change, 0, 0]
    assert [row["truncated"] for row in rows] == [False, False, True, True]
