"""PPO on a household task, from its state vector."""
