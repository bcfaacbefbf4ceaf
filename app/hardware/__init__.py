"""The OpenRGB connection, the reconciler and the simulator."""
