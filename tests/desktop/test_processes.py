import psutil

from app.desktop.processes import Programs, names_running


def test_a_name_that_is_all_folder_or_ending_matches_no_program(monkeypatch):
    """The system keeps the file of another user's process from us."""

    def hidden(process):
        raise psutil.AccessDenied

    monkeypatch.setattr(psutil.Process, "exe", hidden)
    own = psutil.Process().name()
    assert list(Programs().running(["C:\\", ".exe", own])) == [own]


def test_a_process_that_is_ending_is_passed_over(monkeypatch):
    as_dict = psutil.Process.as_dict

    def refuses_for_others(process, names):
        if process.pid != psutil.Process().pid:
            raise OSError(87, "The parameter is incorrect")  # as Windows says of one
        return as_dict(process, names)

    monkeypatch.setattr(psutil.Process, "as_dict", refuses_for_others)
    own = psutil.Process().name()
    assert names_running() == [own] and list(Programs().running([own])) == [own]
