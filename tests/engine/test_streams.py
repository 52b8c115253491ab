import io
import sys

import pytest

from engine.cli import streams
from engine.cli.commands import run_command

MISSING = ["run", "Zoë 成績.csv", "--out", "groups.csv"]


@pytest.fixture
def boxes(monkeypatch, tmp_path):
    """What a windowed executable with no console shows."""
    shown = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(streams, "attach_to_console", lambda: False)
    monkeypatch.setattr(streams, "show_message", shown.append)
    return shown


def run_with(monkeypatch, stream, arguments):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        patch.setattr(sys, "stderr", stream)
        return streams.run_visibly(lambda: run_command(arguments))


def test_a_pipe_in_a_windows_code_page_takes_any_letter(monkeypatch, boxes):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    assert run_with(monkeypatch, pipe, MISSING) == 2
    assert b"Zo\xeb \\u6210\\u7e3e.csv" in pipe.buffer.getvalue()
    assert not boxes


@pytest.mark.parametrize(("arguments", "words"), [(MISSING, "Zoë 成績.csv"), (["run"], "required")])
def test_with_no_streams_an_error_is_shown_in_a_box(monkeypatch, boxes, arguments, words):
    assert run_with(monkeypatch, None, arguments) == 2
    [message] = boxes
    assert words in message


def test_with_no_streams_success_is_silent(monkeypatch, boxes):
    assert run_with(monkeypatch, None, ["--version"]) == 0
    assert not boxes


def test_an_unexpected_error_ends_the_command_with_its_trace(capsys):
    assert streams.run_visibly(lambda: 1 / 0) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
