"""Redo, with each step in a process of its own."""

from tests.support.product import BLUE, GREEN, RED, all_show, holdlight, simulated, sticks


async def test_redo_retraces_undo_until_something_else_is_declared():
    ram = sticks(1)
    async with simulated(ram) as simulator:

        async def run(*words):
            return await holdlight("--server", simulator.address, *words)

        for colour in ("red", "green", "blue"):
            await run("apply", colour)
        steps = (("undo", GREEN), ("undo", RED), ("redo", GREEN), ("redo", BLUE), ("undo", GREEN))
        for command, colour in steps:
            assert (await run(command)).status == 0
            assert all_show(ram, colour)
        await run("apply", "red")
        refused = await run("redo")
        assert refused.status == 2 and "nothing to redo" in refused.err
        assert all_show(ram, RED)
