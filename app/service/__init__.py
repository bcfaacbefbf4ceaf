"""The one owner of the scene and the one door to the lights."""
