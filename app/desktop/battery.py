"""Whether the computer runs on its battery."""


def on_battery() -> bool:
    import psutil

    battery = psutil.sensors_battery()
    return battery is not None and battery.power_plugged is False
