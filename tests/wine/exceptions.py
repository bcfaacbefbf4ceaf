"""Every test that is left out under Wine, and why. Those that lack a tool name it themselves.

Only scripts/test-windows loads this, so on Linux nothing is skipped.
"""

import sys
from fnmatch import fnmatchcase
from unittest import mock

import pytest

# Under each reason: a file in tests/, or `file::test`, where * stands for anything.
LEFT_OUT = {
    "Windows has no terminal devices": [
        "cli/test_paused_reader.py",
        "cli/test_single_command.py::test_a_table_is_the_same_on_a_terminal_*",
    ],
    "it allows 10 ms, and Windows' clock ticks every 16": [
        "desktop/test_idle.py::test_a_system_that_must_be_asked_*",
    ],
    "Windows has no such signals": [
        "cli/test_single_command.py::test_an_interrupted_identify_puts_the_size_and_the_scene_back",
        "cli/test_one_picture.py::test_motion_is_smooth_*",
        "cli/test_log.py::test_every_error_of_the_running_app_*",
        "cli/test_log.py::test_an_unwritable_log_*",
        "cli/test_nothing_untrue.py::test_a_frozen_server_*",
        "cli/test_waiting.py::test_a_signal_ends_the_wait_*",
        "cli/test_waiting.py::test_a_command_and_an_mcp_call_give_up_*",
        "agent/test_commands.py::test_ctrl_c_*",
        "agent/test_commands.py::test_a_file_that_breaks_in_mid_turn_*",
    ],
    "Windows lets nobody delete or move an open file, and has a pipe for a socket": [
        "cli/test_commands.py::test_commands_go_through_a_running_watch",
        "cli/test_deleted_files.py",
        "storage/test_journal.py::test_saved_means_saved_*[[]*deleted*",
        "storage/test_journal.py::test_saved_means_saved_*[[]*moved*",
        "storage/test_journal.py::test_a_journal_replaced_by_rubbish_*",
        "storage/test_documents.py::test_saves_and_edits_go_on_after_the_config_folder_*",
        "cli/test_nothing_untrue.py::test_the_running_apps_budget_*its folder removed?",
    ],
    "Windows takes its time zone from no variable or file": [
        "cli/test_nothing_untrue.py::test_night_hours_follow_a_change_of_time_zone",
        "service/test_rules.py::test_a_change_to_and_from_summer_time",
    ],
    "Windows has no file modes, and allows fewer file names": [
        "ui/test_window.py::test_a_dropped_picture_is_applied_and_a_bad_one_*",
        "cli/test_nothing_untrue.py::test_a_picture_whose_name_is_not_utf_8_*",
        "storage/test_documents.py::test_a_rewrite_keeps_permissions_*",
    ],
    "Wine 10 makes no symbolic links": [
        "desktop/test_files.py::test_links_are_followed_*",
        "storage/test_documents.py::test_a_dangling_link_*",
        "storage/test_documents.py::test_a_link_that_breaks_*",
    ],
    "Wine 10 keeps a deleted folder for as long as it is watched": [
        "desktop/test_files.py::test_folders_that_are_deleted_*",
    ],
    "it is about Linux's desktops, or macOS": [
        "cli/test_commands.py::test_install_and_uninstall_*",
        "hardware/test_profiles.py::test_profiles_are_found_wherever_*",
        "service/test_profiles.py::test_accent_follows_the_desktop",
        "desktop/test_accent.py::test_*_without_a_portal",
        "desktop/test_battery.py",
        "desktop/test_hotkeys.py",
        "desktop/test_idle_wayland.py",
        "desktop/test_notifications.py",
        "desktop/test_installing.py::test_the_login_entry_really_runs_*",
        "desktop/test_installing.py::test_an_entry_that_*",
        "desktop/test_installing.py::test_a_debs_entry_*",
        "desktop/test_installing.py::test_a_folder_that_cannot_be_written_*",
        "desktop/test_installing.py::test_a_frozen_build_runs_itself",
        "desktop/test_installing.py::test_windows_starts_*",
        "desktop/test_installing.py::test_the_macos_*",
        "desktop/test_installing.py::test_remove_takes_back_*",
        "desktop/test_installing.py::test_install_says_why_*",
        "desktop/test_installing.py::test_a_picture_whose_decoder_lacks_*",
        "desktop/test_wallpaper_formats.py::test_swaybg_*",
        "desktop/test_wallpaper_real.py",
        "desktop/test_power.py::test_with_no_bus_*",
        "desktop/test_session.py::test_*_display*",
        "desktop/test_session.py::test_libraries_that_do_not_load_*",
        "desktop/test_wallpaper_evidence.py::test_*_outlives_*",
        "desktop/test_wallpaper_evidence.py::test_hyprpaper_*",
        "desktop/test_wallpaper_evidence.py::test_no_record_stands_in_*",
        "desktop/test_wallpaper_evidence.py::test_shells",
        "desktop/test_wallpaper_evidence.py::test_plasma_files",
        "desktop/test_wallpaper_following.py::test_*_desktop_*",
        "desktop/test_wallpaper_formats.py::test_plasma_*",
        "desktop/test_wallpaper_formats.py::test_cosmic",
        "desktop/test_wallpaper_formats.py::test_omarchy",
        "desktop/test_wallpaper_formats.py::test_a_bad_record_is_a_problem",
    ],
}
# Test modules import these at the top, for tests that are skipped for want of a bus.
LINUX_ONLY_MODULES = ("dbus_fast", "dbus_fast.aio", "dbus_fast.errors")


def reason_for(node):
    name = node.nodeid.removeprefix("tests/")
    for reason, patterns in LEFT_OUT.items():
        if any(fnmatchcase(name, each) or fnmatchcase(name, f"{each}[[]*") for each in patterns):
            return reason
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_make_collect_report(collector):
    """A file that is left out is not even imported."""
    if isinstance(collector, pytest.Module) and (reason := reason_for(collector)):
        return pytest.CollectReport(collector.nodeid, "skipped", (str(collector.path), 1, reason), [])
    return None


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    sys.modules.update(dict.fromkeys(LINUX_ONLY_MODULES, mock.MagicMock()))
    try:
        return (yield)
    finally:
        for name in LINUX_ONLY_MODULES:
            del sys.modules[name]


def pytest_collection_modifyitems(items):
    for item in items:
        if reason := reason_for(item):
            item.add_marker(pytest.mark.skip(reason))
