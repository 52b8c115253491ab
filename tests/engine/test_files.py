"""Writing files safely. Stand-ins for Windows' own calls fail as its documentation says."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from engine.cli.commands import run_command
from engine.common import files, windows_files
from engine.common.errors import InputError
from engine.common.leftovers import Replacement, clear_leftovers, scratch_folder
from engine.common.overwriting import is_input
from engine.common.seen_files import ChangedOnDisk, SeenFiles
from engine.export.csv_file import write_lines
from engine.export.workbook import write_workbook
from engine.tables.groups_table import groups_table
from engine.tables.handout import hand_out
from tests.handouts import VERSION_1, school, taught
from tests.samples import ROOT


@pytest.fixture
def temporary(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def target(tmp_path, temporary):
    (tmp_path / "out.csv").write_text("old")
    return tmp_path / "out.csv"


def write(path, text="new"):
    with files.replacing(path) as scratch:
        scratch.write_text(text)


def contents(folder):
    return [path.read_text() for path in folder.iterdir()]


def windows_error(code):
    error = OSError(22, "refused")
    error.winerror = code
    return error


@pytest.fixture
def windows(monkeypatch):
    """Put in this list the errors that ReplaceFileW is to give, before it succeeds."""
    errors = []

    def replace_file_w(replacement):
        code = errors.pop(0) if errors else 0
        if code in (0, 1177):
            replacement.target.rename(replacement.backup)
        if code:
            raise windows_error(code)
        replacement.scratch.rename(replacement.target)

    monkeypatch.setattr(files, "ON_WINDOWS", True)
    monkeypatch.setattr(windows_files, "replace_file_w", replace_file_w)
    monkeypatch.setattr(windows_files, "PAUSES", (0, 0, 0))
    return errors


@pytest.mark.parametrize("errors", [[], [32, 5, 1175], [1176, 1177], [50]])
def test_a_file_that_is_held_for_a_moment_is_still_replaced(windows, target, errors):
    windows += errors
    write(target)
    assert contents(target.parent) == ["new"] and not windows


@pytest.mark.parametrize("code", [32, 1175, 1176, 1177])
def test_a_file_that_stays_held_is_left_whole(windows, target, code):
    windows += [code] * 4
    with pytest.raises(InputError, match="open in another program"):
        write(target)
    assert contents(target.parent) == ["old"] and target.exists()


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' own calls")
def test_a_file_that_is_really_open_is_left_whole_and_replaced_once_it_is_closed(target, monkeypatch):
    monkeypatch.setattr(windows_files, "PAUSES", (0, 0))
    with target.open() as held:
        with pytest.raises(InputError, match="open in another program"):
            write(target)
        assert contents(target.parent) == ["old"] and target.exists()
        monkeypatch.setattr(windows_files.time, "sleep", lambda _: held.close())
        write(target)
    assert contents(target.parent) == ["new"] and target.exists()


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' own calls")
def test_replace_file_w_keeps_the_old_file_as_the_backup(target):
    replacement = Replacement(target.rename(target.with_name("Zoë 成績.csv")))
    replacement.scratch.write_text("new")
    windows_files.replace_file_w(replacement)
    assert (replacement.target.read_text(), replacement.backup.read_text()) == ("new", "old")


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' access lists")
def test_windows_keeps_the_old_files_permissions(target):
    def permissions(*change):
        return subprocess.run(["icacls", target, *change], capture_output=True, check=True).stdout

    if not (inherited := permissions()):
        pytest.skip("Wine's icacls does nothing")
    permissions("/grant", "*S-1-5-32-546:R")
    before = permissions()
    write(target)
    assert permissions() == before != inherited


def test_a_read_only_file_is_refused_and_nothing_is_left(target, temporary):
    target.chmod(0o444)
    with pytest.raises(InputError, match="the file is read-only"):
        write(target)
    assert contents(target.parent) == ["old"] and not contents(temporary)


def test_a_save_needs_no_temporary_folder(target, temporary):
    temporary.rmdir()
    write(target)
    assert contents(target.parent) == ["new"]


def test_a_drive_that_cannot_resolve_paths_still_works(target, monkeypatch):
    def resolve(*_, **__):
        raise windows_error(1005)

    monkeypatch.setattr(Path, "resolve", resolve)
    write(target)
    assert contents(target.parent) == ["new"]
    assert is_input(target.parent / "sub" / ".." / target.name, [target])


def test_files_on_a_drive_that_numbers_them_all_0_are_told_apart(target, monkeypatch):
    other, stat = target.with_name("other.csv"), Path.stat
    other.write_text("old")
    monkeypatch.setattr(Path, "stat", lambda *a, **k: os.stat_result((stat(*a, **k)[0], *[0] * 9)))
    assert target.samefile(other)
    assert not is_input(target, [other]) and is_input(target, [other, target])


@pytest.mark.parametrize("name", ["work.skillprofile", "WORK.SKILLPROFILE", "renamed.csv"])
def test_a_table_is_never_written_over_a_project(tmp_path, name, capsys):
    path, q = tmp_path / name, tmp_path / "q.csv"
    path.write_bytes(VERSION_1.read_bytes())
    q.write_text("item,Add,Halve\nQ1,1,0\nQ2,0,1\n")
    with pytest.raises(InputError, match="project"):
        write_workbook(path, hand_out(taught(school())), {"Students": groups_table})
    assert run_command(["read-q", str(q), "--out", str(path)]) == 2
    assert "project" in capsys.readouterr().err
    assert path.read_bytes() == VERSION_1.read_bytes() and set(tmp_path.iterdir()) == {path, q}


def test_a_table_does_not_take_a_projects_suffix(tmp_path):
    with pytest.raises(InputError, match="project"):
        write_lines(tmp_path / "new.skillprofile", ["a"])
    assert not contents(tmp_path)


def test_a_change_on_disk_is_seen_by_content_alone(target):
    seen, before = SeenFiles(), target.stat()
    seen.note(target)
    os.utime(target, (1, 1))
    assert not seen.has_changed(target)
    target.write_text("her")
    os.utime(target, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(ChangedOnDisk):
        seen.save(target, lambda: write(target))
    assert target.read_text() == "her"
    seen.save(target, lambda: write(target), even_if_changed=True)
    seen.save(target, lambda: write(target, "newer"))
    target.unlink()
    seen.save(target, lambda: write(target, "back"))
    assert target.read_text() == "back"


EXPORT_AND_HANG = """
import sys
from pathlib import Path
from engine.export.workbook import write_workbook
from engine.tables.groups_table import groups_table
from engine.tables.handout import hand_out
from tests.handouts import school, taught

def hang(share, step):
    if share > 0.5:
        print("half way", flush=True)
        sys.stdin.read()

write_workbook(Path(sys.argv[1]), hand_out(taught(school())), {"Students": groups_table}, hang)
"""


def test_a_killed_export_is_cleared_away_and_a_live_one_is_not(target, temporary):
    def left():
        return {*target.parent.glob(".*.part"), *temporary.rglob("*")}

    command = [sys.executable, "-c", EXPORT_AND_HANG, target]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as export:
        assert export.stdout.readline().strip() == b"half way"
        live = left()
        clear_leftovers()
        assert left() == live and any(path.suffix == ".part" for path in live)
        export.kill()
        export.stdout.read()  # on Windows a launcher dies first, and Python a moment later
    assert left() == live
    assert run_command(["read-q", "missing.csv", "--out", str(target)]) == 2
    assert not left() and contents(target.parent) == ["old"]


def test_a_file_that_a_kill_left_moved_aside_is_put_back(target, temporary, monkeypatch):
    replacement = Replacement(target)
    with monkeypatch.context() as killed:
        killed.setattr(Replacement, "clear", lambda _: Path(temporary / "missing").unlink())
        with scratch_folder(replacement):
            replacement.scratch.write_text("new")
            target.rename(replacement.backup)
    clear_leftovers()
    assert target.read_text() == "old" and contents(target.parent) == ["old"] and not contents(temporary)
