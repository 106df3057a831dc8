"""The robot's kinematics, for either backend. It loads no simulator."""
