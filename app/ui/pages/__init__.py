"""The parts of the window. Each draws a Snapshot."""
