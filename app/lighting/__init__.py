"""Scene, rig, render, compare, plan and report. Pure: no I/O."""
