"""Finding each student's nearest centre, however many profiles there are.

space       the students and skills that take part
listed      the nearest of a list of centres
bounds      what can be said of a distance without visiting each centre
branching   branch and bound, and the bound on its work
search      the nearest starting centre, where there are too many to list
unused      the same, leaving out the centres that have had students
start       the first assignment, by list or by search
"""

from engine.methods.nearest.start import nearest_profiles

__all__ = ["nearest_profiles"]
