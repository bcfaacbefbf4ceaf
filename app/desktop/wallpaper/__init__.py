"""Which wallpaper is on the screen, and when that changes."""

from app.desktop.wallpaper.follow import Wallpaper, current_wallpaper, follow_wallpaper

__all__ = ["Wallpaper", "current_wallpaper", "follow_wallpaper"]
