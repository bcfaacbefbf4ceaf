"""What the operating system provides: wallpapers, sleep, notifications, autostart."""
