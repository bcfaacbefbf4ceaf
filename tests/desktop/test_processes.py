import psutil

from app.desktop.processes import Programs


def test_a_name_that_is_all_folder_or_ending_matches_no_program(monkeypatch):
    """The system keeps the file of another user's process from us."""

    def hidden(process):
        raise psutil.AccessDenied

    monkeypatch.setattr(psutil.Process, "exe", hidden)
    own = psutil.Process().name()
    assert list(Programs().running(["C:\\", ".exe", own])) == [own]
