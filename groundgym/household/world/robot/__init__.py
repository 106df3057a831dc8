"""The robot: its shell of primitives, its MuJoCo model, its base controller and its arms' IK."""
