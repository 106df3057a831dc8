"""The backend that drives RobotAgentBench's own Isaac Sim worker. See docs/isaac.md."""
