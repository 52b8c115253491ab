"""Stating the profiles to expect."""

from collections.abc import Sequence
from dataclasses import replace

from engine.common.errors import InputError
from engine.common.names import folded, tidy
from engine.model.expected import ExpectedProfile
from engine.model.grouping import NOT_TESTED
from engine.model.project import Project

MOST_PROFILES = 500


def with_expected(project: Project, profiles: Sequence[ExpectedProfile]) -> Project:
    """In the place of any that the chosen assessment had. Groups take their names, so those must differ."""
    if len(profiles) > MOST_PROFILES:
        raise InputError(f"That makes {len(profiles):,} profiles; the limit is {MOST_PROFILES}.")
    taken = {NOT_TESTED}
    for profile in profiles:
        if not tidy(profile.name):
            raise InputError("A profile needs a name.")
        if folded(profile.name) in taken:
            raise InputError(f"The name “{tidy(profile.name)}” is taken. Each profile needs its own.")
        taken.add(folded(profile.name))
    return project.edited(expected=tuple(replace(profile, name=tidy(profile.name)) for profile in profiles))
