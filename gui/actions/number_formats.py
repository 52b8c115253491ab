"""The number format of CSV files and the clipboard: this PC's own, unless the user has chosen another."""

import sys

from PySide6.QtCore import QLocale, QSettings

from engine.tables.number_format import COMMA, POINT, NumberFormat

SETTING = "decimal mark"
REGION = r"HKEY_CURRENT_USER\Control Panel\International"


def own_format() -> NumberFormat:
    usual = COMMA if QLocale.system().decimalPoint() == "," else POINT
    if sys.platform == "win32":
        # Excel splits at the list separator, which is ";" in Switzerland although the mark is a point.
        region = QSettings(REGION, QSettings.Format.NativeFormat)
        usual = usual._replace(separator=";") if region.value("sList") == ";" else usual
    return usual


def formats_on_offer() -> list[NumberFormat]:
    """The one in use comes first."""
    own = own_format()
    other = POINT if own == COMMA else COMMA
    return [other, own] if QSettings().value(SETTING) == other.decimal_mark else [own, other]


def number_format() -> NumberFormat:
    return formats_on_offer()[0]


def remember_format(numbers: NumberFormat) -> None:
    QSettings().setValue(SETTING, numbers.decimal_mark)
