"""The embedded robot: its shell of primitives, its MuJoCo model and its base controller."""
