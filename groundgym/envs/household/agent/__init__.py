"""RobotAgentBench's agent: the tools with which a chat model drives the robot."""
