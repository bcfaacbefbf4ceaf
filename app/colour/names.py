"""What a colour's name means on an LED. Every front end goes by this one table."""

import re

# A CSS name that is not here looks right as it is, or asks to be dark or grey.
ON_LEDS = {
    # Dim in CSS. An LED dims by the brightness control, so these are at full strength.
    "brown": "#ff832c",
    "cadetblue": "#9afcff",
    "firebrick": "#ff3636",
    "forestgreen": "#47ff47",
    "green": "#00ff00",
    "indigo": "#6000ff",
    "lightseagreen": "#33fff4",
    "maroon": "#ff0030",
    "mediumseagreen": "#59ffa3",
    "midnightblue": "#2020ff",
    "navy": "#0000ff",
    "navyblue": "#0000ff",
    "olive": "#d8ff00",
    "olivedrab": "#c2ff46",
    "rebeccapurple": "#ac5aff",
    "saddlebrown": "#ff832c",
    "seagreen": "#5bffa3",
    "sienna": "#ff864d",
    "steelblue": "#66baff",
    "teal": "#00ffe0",
    # Another hue on an LED: CSS's purple is magenta there, and its orange is yellow.
    "orange": "#ff8000",
    "darkorange": "#c06000",
    "purple": "#9000ff",
    "violet": "#b050ff",
    # So pale in CSS that an LED shows white.
    "lavender": "#c0a0ff",
    "lightblue": "#80c8ff",
    "lightpink": "#ff90c8",
    "pink": "#ff50b0",
    # Not in CSS.
    "amber": "#ffa000",
    "coldwhite": "#e0ecff",
    "coolwhite": "#e0ecff",
    "softwhite": "#ffd0a0",
    "warmwhite": "#ffd0a0",
}


def led_colour(name: str) -> str | None:
    return ON_LEDS.get(_key(name)) or css_colour(name)


def css_colour(name: str) -> str | None:
    import webcolors  # here, so that a command given hex does not load it

    return webcolors.name_to_hex(_key(name)) if _key(name) in webcolors.names() else None


def all_names() -> set[str]:
    import webcolors

    return {*ON_LEDS, *webcolors.names()}


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())
