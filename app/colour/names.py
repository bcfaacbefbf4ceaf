"""What a colour's name means on an LED. Every front end goes by this one table."""

import re
from functools import cache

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
    "azure": "#0090ff",
    "lavender": "#c0a0ff",
    "lightblue": "#80c8ff",
    "lightpink": "#ff90c8",
    "pink": "#ff50b0",
    "plum": "#c020ff",
    # Not in CSS.
    "brightwhite": "#ffffff",
    "amber": "#ffa000",
    "amethyst": "#a858ff",
    "apricot": "#ffb070",
    "aquablue": "#00d8ff",
    "arcticblue": "#90e0ff",
    "babyblue": "#90d0ff",
    "babypink": "#ffa0d0",
    "berry": "#ff2080",
    "bloodorange": "#ff3800",
    "bloodred": "#ff0008",
    "blush": "#ff90a8",
    "bronze": "#ff9438",
    "bubblegum": "#ff68c0",
    "bubblegumpink": "#ff68c0",
    "burgundy": "#ff0040",
    "burntorange": "#ff5800",
    "canary": "#fff020",
    "canaryyellow": "#fff020",
    "cerise": "#ff2078",
    "cerulean": "#00a0ff",
    "champagne": "#ffe0b0",
    "cherry": "#ff0028",
    "cherryred": "#ff0028",
    "cobalt": "#0048ff",
    "cobaltblue": "#0048ff",
    "coldwhite": "#e0ecff",
    "coolwhite": "#e0ecff",
    "copper": "#ff7830",
    "cream": "#fff0c8",
    "daylightwhite": "#fff4e5",
    "electricblue": "#0078ff",
    "electricgreen": "#20ff00",
    "electricpurple": "#b000ff",
    "emerald": "#00ff70",
    "emeraldgreen": "#00ff70",
    "golden": "#ffd700",
    "grape": "#8020ff",
    "grassgreen": "#40ff10",
    "honey": "#ffb020",
    "iceblue": "#a0e0ff",
    "icewhite": "#e0f4ff",
    "icyblue": "#a0e0ff",
    "jade": "#00ffa0",
    "lemon": "#fff000",
    "lemonyellow": "#fff000",
    "lilac": "#c890ff",
    "mango": "#ffa018",
    "marigold": "#ffa800",
    "mauve": "#e090ff",
    "mint": "#60ffb0",
    "mintgreen": "#60ffb0",
    "mustard": "#ffc810",
    "naturalwhite": "#fff0dc",
    "neonblue": "#0060ff",
    "neongreen": "#30ff10",
    "neonorange": "#ff6000",
    "neonpink": "#ff10a0",
    "neonpurple": "#b010ff",
    "neonred": "#ff0018",
    "neonyellow": "#e8ff00",
    "neutralwhite": "#fff0dc",
    "oceanblue": "#0080ff",
    "peach": "#ffa070",
    "periwinkle": "#9090ff",
    "pistachio": "#a0ff70",
    "pumpkin": "#ff7010",
    "raspberry": "#ff1060",
    "rose": "#ff4080",
    "rosegold": "#ffa090",
    "rosepink": "#ff6098",
    "royalpurple": "#7820ff",
    "ruby": "#ff0838",
    "rubyred": "#ff0838",
    "rust": "#ff5010",
    "saffron": "#ffb810",
    "sage": "#b0ffa0",
    "sapphire": "#1050ff",
    "scarlet": "#ff1800",
    "seafoam": "#70ffc8",
    "seafoamgreen": "#70ffc8",
    "softwhite": "#ffd0a0",
    "strawberry": "#ff2848",
    "sunsetorange": "#ff5830",
    "tangerine": "#ff7800",
    "terracotta": "#ff6840",
    "ultramarine": "#2010ff",
    "ultraviolet": "#6000ff",
    "vermilion": "#ff3810",
    "warmwhite": "#ffd0a0",
    "wine": "#ff0050",
    "winered": "#ff0050",
}
# A shade of a colour, where that has no name of its own: the share of white in it, and its strength.
SHADES = {
    "soft": (0.35, 1.0),
    "gentle": (0.35, 1.0),
    "muted": (0.35, 0.8),
    "dusty": (0.35, 0.8),
    "baby": (0.55, 1.0),
    "icy": (0.55, 1.0),
    "pale": (0.55, 1.0),
    "pastel": (0.55, 1.0),
    "bright": (0.0, 1.0),
    "vivid": (0.0, 1.0),
    "vibrant": (0.0, 1.0),
    "neon": (0.0, 1.0),
    "electric": (0.0, 1.0),
    "rich": (0.0, 1.0),
    "deep": (0.0, 0.8),
    "dark": (0.0, 0.55),
}
PLAIN = "red|orange|amber|yellow|lime|green|teal|turquoise|cyan|blue|indigo|violet|purple|magenta|pink"
SHADED = f"({'|'.join(SHADES)})({PLAIN})"
ANY_SHADED = f"({'|'.join(SHADES)})(.+)"


def led_colour(name: str) -> str | None:
    key = _key(name)
    return ON_LEDS.get(key) or css_colour(key) or _shade(key, SHADED)


def spoken_colour(name: str) -> str | None:
    """In talk, any colour has shades: "soft lavender"."""
    return led_colour(name) or _shade(_key(name), ANY_SHADED)


def css_colour(name: str) -> str | None:
    return _css().get(_key(name))


def all_names() -> set[str]:
    return {*ON_LEDS, *_css()}


@cache
def _css() -> dict[str, str]:
    import webcolors  # here, so that a command given hex does not load it

    return {name: webcolors.name_to_hex(name) for name in webcolors.names()}


def _shade(key: str, pattern: str) -> str | None:
    match = re.fullmatch(pattern, key)
    if not match or not (plain := ON_LEDS.get(match[2]) or _css().get(match[2])):
        return None
    white, strength = SHADES[match[1]]
    channels = bytes.fromhex(plain[1:])
    return "#" + bytes(round((each + (255 - each) * white) * strength) for each in channels).hex()


def _key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())
