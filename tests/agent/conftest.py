from types import SimpleNamespace

import pytest

from app.agent.assistant import Assistant
from app.desktop.api_key import key_is_set
from app.hardware.simulator.catalogue import build
from app.service.requests import EditZones
from tests.support.messages import scripted_endpoint
from tests.support.product import apply, board, light, serving, simulated, sticks


@pytest.fixture
def model():
    with scripted_endpoint() as endpoint:
        yield endpoint


@pytest.fixture
async def pc():
    """Fans, RAM and a cooler, all blue, with one header that is not set up."""
    fans, (ram,), cooler = board(ARGB_V2_1=12), sticks(1), build("kraken")
    async with simulated([fans, ram, cooler]) as simulator, serving(simulator) as service:
        await service.ask(EditZones(("ARGB_V2_1",), name="Front fans"))
        await service.ask(EditZones(("Ring",), name="Cooler"))
        await service.ask(EditZones(("ARGB_V2_2", "ARGB_V2_4", "Spare"), ignore=True))
        await apply(service, "blue")
        assistant = Assistant(service)
        yield SimpleNamespace(
            service=service,
            simulator=simulator,
            assistant=assistant,
            say=lambda text, *more: assistant.turn(text, *more, to_model=key_is_set()),
            board=fans,
            ram=ram,
            cooler=cooler,
            machines=[fans, ram, cooler],
            fans_show=lambda: light(fans, "ARGB_V2_1"),
        )
