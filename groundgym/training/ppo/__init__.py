"""PPO on Stable-Baselines3."""
