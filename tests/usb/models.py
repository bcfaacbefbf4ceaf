"""The products that the tests plug in."""

from dataclasses import dataclass, field, replace

from tests.usb.decoders import asrock, asus, corsair, deeprgb, gigabyte, intel, lian_li, logitech, nzxt, razer
from tests.usb.lab import BOARD, Plug


@dataclass(frozen=True)
class Model:
    name: str  # as OpenRGB lists it
    plug: Plug
    decoder: type
    outputs: dict  # each zone that has LEDs, and the decoder's key for it
    sizes: dict = field(default_factory=dict)  # what an owner would set up
    effect: str = ""  # one of its own effects
    effect_number: int | None = None  # and that effect on the wire
    best_state: str = "in_sync"


def lian_li_hub(name, product, firmware, decoder, sizes):
    plug = Plug(0x0CF2, product, interface=1, page=0xFF72, usage=0xA1, name=f"LianLi-UNI FAN-{firmware}")
    outputs = {"Channel 1": 0, "Channel 2": 1}
    return Model(name, plug, decoder, outputs, dict(zip(outputs, sizes, strict=True)), "Breathing", 2)


KRAKEN = Model(
    "NZXT Kraken X3 Series",
    Plug(0x1E71, 0x2007),
    nzxt.Hue2,
    outputs={"Ring": 1, "Logo": 2},
    effect="Breathing",
    effect_number=7,
)
LIGHTING_NODE = Model(
    "Corsair Lighting Node Pro",
    Plug(0x1B1C, 0x0C0B),
    corsair.LightingNode,
    outputs={"Corsair RGB Header 1": 0, "Corsair RGB Header 2": 1},
    sizes={"Corsair RGB Header 1": 68, "Corsair RGB Header 2": 16},
    effect="Color Pulse",
    effect_number=2,
)
Z_SYNC = Model(
    "Zalman Z Sync",
    Plug(0x1C57, 0x7ED0),
    corsair.LightingNode,
    outputs={"Addressable RGB Header 1": 0, "Addressable RGB Header 3": 2},
    sizes={"Addressable RGB Header 1": 24, "Addressable RGB Header 3": 8},
    effect="Color Pulse",
    effect_number=2,
)
# One fan a channel, since OpenRGB sends this hub no colour for any other.
UNI_HUB_SL = replace(
    lian_li_hub("Lian Li Uni Hub - SL", 0xA100, "SL-v1.8", lian_li.UniHubSL, (1, 1)), best_state="unknown"
)
UNI_HUB_SL_V2 = lian_li_hub("Lian Li Uni Hub - SL V2", 0xA103, "SLV2-v0.7", lian_li.UniHub, (48, 16))
UNI_HUB_INFINITY = lian_li_hub(
    "Lian Li Uni Hub - SL Infinity", 0xA102, "SLINF-v1.4", lian_li.UniHub, (32, 16)
)
UNI_HUB_AL = lian_li_hub("Lian Li Uni Hub - AL", 0xA101, "AL-v1.7", lian_li.UniHubAL, (40, 20))
AURA_BOARD = Model(
    f"ASUS {BOARD}",
    Plug(0x0B05, 0x19AF, interface=2, page=0xFF72, usage=0xA1),
    asus.AuraBoard,
    outputs={"Addressable RGB Header 1": 1, "Aura Mainboard": 0},
    sizes={"Addressable RGB Header 1": 45},
    effect="Breathing",
    effect_number=2,
)
FUSION_BOARD = Model(
    BOARD,
    Plug(0x048D, 0x5702, page=0xFF89, usage=0xCC),
    gigabyte.Fusion2,
    outputs={"D_LED1": 5} | {f"Name for Led {slot + 1}": slot for slot in (0, 1, 2, 3, 4, 7)},
    sizes={"D_LED1": 24},
    effect="Breathing",
    effect_number=2,
)
POLYCHROME_BOARD = Model(
    f"ASRock {BOARD}",
    Plug(0x26CE, 0x01A2),
    asrock.Polychrome,
    outputs={"Addressable Header 1": 2, "Addressable Header 2": 3}
    | {"RGB LED 1 Header": 0, "RGB LED 2 Header": 1},
    sizes={"Addressable Header 1": 24},
    effect="Breathing",
    effect_number=2,
)
DEEPRGB = Model(
    "DeepRGB LED V4",
    Plug(0x2486, 0x3608),
    deeprgb.LedV4,
    outputs={"Channel A1": 0, "Channel A4": 3},
    sizes={"Channel A1": 60, "Channel A4": 12},
)
ARC_A770 = Model(
    "Intel Arc A770 Limited Edition",
    Plug(0x2516, 0x01B5, interface=1),
    intel.ArcA770,
    outputs={"Fan 1": intel.FAN_1, "Fan 2": intel.FAN_2, "Logo": intel.LOGO}
    | {"Back": intel.BACK, "Ring": intel.RING},
)
DEATHADDER = Model(
    "Razer Deathadder V2",
    Plug(0x1532, 0x0084, page=1, usage=2),
    razer.Matrix,
    outputs={"Scroll Wheel": 0, "Logo": 1},
    effect="Breathing",
    effect_number=2,
)
G213 = Model(
    "Logitech G213",
    Plug(0x046D, 0xC336, interface=1, page=0xFF43, usage=0x0602),
    logitech.G213,
    outputs={"Keyboard": 0},
    effect="Breathing",
    effect_number=2,
)

MODELS = [
    *(KRAKEN, LIGHTING_NODE, Z_SYNC, UNI_HUB_SL, UNI_HUB_SL_V2, UNI_HUB_INFINITY, UNI_HUB_AL),
    *(AURA_BOARD, FUSION_BOARD, POLYCHROME_BOARD, DEEPRGB, ARC_A770, DEATHADDER, G213),
]
