"""Tables of students, groups and skills. They draw only the cells in sight, so any length is quick."""
