"""The largest inputs that the program accepts."""

from engine.common.errors import InputError

MAX_STUDENTS = 500_000
MAX_ITEMS = 20_000
MAX_SKILLS = 200
MAX_ASSESSMENTS = 100
MAX_CELLS = 50_000_000
MAX_FILE_BYTES = 500_000_000


def check_size(source: str, *, students: int = 0, items: int = 0, skills: int = 0) -> None:
    for count, limit, what in (
        (students, MAX_STUDENTS, "students"),
        (items, MAX_ITEMS, "items"),
        (skills, MAX_SKILLS, "skills"),
        (students * items, MAX_CELLS, "student-item cells"),
    ):
        if count > limit:
            raise InputError(f"{source} has {count:,} {what}; the limit is {limit:,}.")


def check_bytes(source: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{source} holds {size / 1e6:,.0f} MB; the limit is {MAX_FILE_BYTES / 1e6:.0f} MB.")


COLUMNS_PER_ITEM = 6  # the most that any export spends on one item


def check_extent(source: str, height: int, width: int) -> None:
    """Stops a table that cannot fit the limits, before its meaning is known."""
    if width > COLUMNS_PER_ITEM * MAX_ITEMS:
        raise InputError(f"{source} has {width:,} columns; the limit is {MAX_ITEMS:,} items.")
    if height * width > COLUMNS_PER_ITEM * MAX_CELLS:
        raise InputError(
            f"{source} reaches {height:,} rows by {width:,} columns, "
            f"which is too many cells; the limit is {MAX_CELLS:,} student-item cells."
        )
