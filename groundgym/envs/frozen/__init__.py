"""Stored sets of problems, in Scene Bench's and RoboSpatial-Home's formats."""
