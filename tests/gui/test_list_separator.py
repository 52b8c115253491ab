"""Windows keeps the list separator apart from the decimal mark, in the registry."""

import pytest
from PySide6.QtCore import QLocale

from gui.actions import number_formats

winreg = pytest.importorskip("winreg", reason="needs Windows' registry")
KEY = r"Software\SkillProfiler test region"


@pytest.fixture
def region(monkeypatch):
    """A key of its own, in place of the user's."""
    monkeypatch.setattr(number_formats, "REGION", rf"HKEY_CURRENT_USER\{KEY}")
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, KEY) as key:
        yield key
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, KEY)


def test_the_real_key_has_a_separator():
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, number_formats.REGION.partition("\\")[2]) as key:
        assert winreg.QueryValueEx(key, "sList")[0]


@pytest.mark.parametrize(
    ("locale", "separator", "mark"), [("en_US", ",", "."), ("de_CH", ";", "."), ("de_DE", ";", ",")]
)
def test_files_are_split_where_this_pcs_excel_splits_them(region, monkeypatch, locale, separator, mark):
    winreg.SetValueEx(region, "sList", 0, winreg.REG_SZ, separator)
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(locale))
    numbers = number_formats.own_format()
    assert (numbers.separator, numbers.decimal_mark) == (separator, mark)
