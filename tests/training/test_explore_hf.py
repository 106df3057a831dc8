from groundgym.training.evaluation import Selection
from groundgym.training.evaluation.examination import examine
from groundgym.training.policies import ModelSettings


def test_a_local_model_is_given_every_turn_with_its_picture(tiny_model, monkeypatch):
    policy = ModelSettings(f"hf:{tiny_model}", max_new_tokens=1).load()
    asked, generate = [], policy.model.generate

    def spy(**inputs):
        text = policy.processor.decode(inputs["input_ids"][0])
        asked.append((text.count("User:"), text.count("<image>"), inputs["pixel_values"].shape[1]))
        return generate(**inputs)

    monkeypatch.setattr(policy.model, "generate", spy)
    options = {"difficulty": "easy", "look": "plain", "width": 160, "height": 120, "max_moves": 7}
    [result] = examine(policy, Selection("explore_goto", limit=1, options=options).problems("test"))
    assert result.error is None
    assert asked == [(n, n, n) for n in range(1, 8)]
