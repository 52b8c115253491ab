"""The largest inputs that the program accepts."""

from engine.errors import InputError

MAX_STUDENTS = 500_000
MAX_ITEMS = 20_000
MAX_SKILLS = 200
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
