import contextlib
import os

import pytest

from tests.support.product import holdlight
from tests.usb.device import Device
from tests.usb.lab import Lab, build_hidapi


@pytest.fixture(scope="session")
def hidapi(tmp_path_factory):
    return build_hidapi(tmp_path_factory.mktemp("hidapi"))


@pytest.fixture
def plug_in(home, hidapi):
    """Starts the real server on these models, sets them up, and gives a Device for each."""
    with contextlib.ExitStack() as stack:

        async def start(*models):
            lab = stack.enter_context(Lab(home, hidapi, [model.plug for model in models]))
            os.environ["HOLDLIGHT_SERVER"] = lab.address
            assert lab.start(), "OpenRGB did not list its devices"
            devices = [Device(model, log) for model, log in zip(models, lab.logs, strict=True)]
            status = await holdlight("status", "--json")
            for device in devices:
                await device.set_up(status)
            return devices

        yield start
