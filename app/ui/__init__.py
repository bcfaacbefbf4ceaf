"""The tray, the window and their parts: the only widgets."""
