from msgspec.structs import replace

from app.hardware.simulator.catalogue import build
from app.lighting.identity import answered, recognise
from app.lighting.rig import Rig, ZoneFacts


def listed(*machines):
    return [replace(machine.reported, handle=index) for index, machine in enumerate(machines)]


def hub(path):
    return build("kraken", serial="", location=f"HID: /dev/hidraw{path}")


def known(*machines, named=True):
    rig = recognise(Rig(), listed(*machines), (), {}).rig
    if not named:
        return rig
    return Rig(
        devices={
            key: replace(facts, zones={facts.openrgb.zones[0]: ZoneFacts(name=f"Mine {key}")})
            for key, facts in rig.devices.items()
        }
    )


def test_a_serial_outweighs_a_path():
    one, other = build("kraken", serial="A1"), build("kraken", serial="B2", location="HID: /dev/hidraw6")
    swapped = build("kraken", serial="B2"), build("kraken", serial="A1", location="HID: /dev/hidraw6")
    assert recognise(known(one, other), listed(*swapped), (), {}).keys == {
        0: "nzxt-kraken-x3-2",
        1: "nzxt-kraken-x3",
    }


def test_a_garbage_serial_that_changes_is_the_same_device():
    rig = known(build("kraken", serial="\ufffd\ufffdq"))
    found = recognise(rig, listed(build("kraken", serial="z\ufffd")), (), {})
    assert (found.keys, found.rig) == ({0: "nzxt-kraken-x3"}, rig)


def test_twins_on_the_same_paths_are_told_apart_by_them():
    assert recognise(known(hub(1), hub(2)), listed(hub(2), hub(1)), (), {}).keys == {
        0: "nzxt-kraken-x3-2",
        1: "nzxt-kraken-x3",
    }


def test_twins_on_new_paths_are_asked_about_once():
    devices = listed(hub(2), hub(3))
    found = recognise(known(hub(1), hub(2)), devices, (), {})
    assert (found.keys, len(found.questions)) == ({}, 2)

    rig, _ = answered(found.rig, found.questions[0], "nzxt-kraken-x3")
    settled = recognise(rig, devices, (), {})
    assert (settled.keys, settled.questions) == ({0: "nzxt-kraken-x3", 1: "nzxt-kraken-x3-2"}, {})
    assert recognise(settled.rig, devices, (), {}).keys == settled.keys


def test_twins_that_the_owner_treats_alike_raise_no_question():
    found = recognise(known(hub(1), hub(2), named=False), listed(hub(7), hub(8)), (), {})
    assert (len(found.keys), found.questions) == (2, {})


def test_a_renamed_device_is_asked_about_and_keeps_its_facts():
    devices = listed(build("kraken", name="NZXT Kraken X3 Series"))
    found = recognise(known(build("kraken")), devices, (), {})
    assert (found.keys, found.questions[0].candidates) == ({}, ("nzxt-kraken-x3",))

    rig, key = answered(found.rig, found.questions[0], "nzxt-kraken-x3")
    assert recognise(rig, devices, (), {}).keys == {0: key}
    assert rig.devices[key].zone("Ring").name == "Mine nzxt-kraken-x3"


def test_renamed_zones_are_asked_about_and_no_is_final():
    spec_zones = build("kraken").reported.zones
    devices = [
        replace(listed(build("kraken"))[0], zones=tuple(replace(z, key=f"New {z.key}") for z in spec_zones))
    ]
    found = recognise(known(build("kraken")), devices, (), {})
    assert found.keys == {}

    rig, key = answered(found.rig, found.questions[0], None)
    assert recognise(rig, devices, (), {}).keys == {0: key} != {0: "nzxt-kraken-x3"}


def test_an_unrelated_new_device_is_simply_added():
    found = recognise(known(build("mouse")), listed(build("g810")), (), {})
    assert (found.keys, found.questions) == ({0: "logitech-g810"}, {})


def test_a_twin_that_arrives_alone_on_its_siblings_old_path_is_not_taken_for_it():
    assert recognise(known(hub(3), hub(5)), listed(hub(5)), (), {}).keys == {}
