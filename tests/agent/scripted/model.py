import traceback

from tests.agent.scripted.plans import plan_for
from tests.agent.scripted.robot import Robot
from tests.integrations.server import contents

OPTIONS = ("--policy", "agent:openai:test", "--depth", "--calibration", "--image-size", "400x250")
OPTIONS += ("--keep-pictures", "1")


class ScriptedModel:
    """It plays one episode at a time."""

    def __call__(self, request):
        messages = request["messages"]
        try:
            if len(messages) == 2:
                (text,), pictures = contents(messages[1:])
                self.robot = Robot(text, pictures)
                self.plan = plan_for(self.robot)
            else:
                (text, _), pictures = contents(messages[-2:])
                self.robot.see(text, pictures)
            return next(self.plan, ("done", {"reason": "The plan has run out."}))
        except Exception:  # It did not see what it expected, which is a failure and no fault.
            return "done", {"reason": traceback.format_exc()}
