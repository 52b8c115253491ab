"""Simulated schools, saved as the files that a user would open."""

import pandas as pd

from engine.study.simulation import Design, simulate

CLASS_SIZE = 28
ITEMS_PER_SKILL = 5
LATE = 3
# Each kind of Q-matrix, and of test.
KINDS = {
    "mixed": {"single_share": 0.5},
    "one-skill": {"single_share": 1},
    "uneven, 60% blank": {"single_share": 0.3, "balanced": False, "blanks": 0.6},
}


def design_of(students, skills, kind):
    return Design(students, ITEMS_PER_SKILL * skills, skills, **KINDS[kind])


def write_files(design, folder, with_roster=False, seed=1):
    project = simulate(design, seed).project()
    results, q = project.results, project.q
    answers = pd.DataFrame(results.shares, results.roster.ids, results.items).astype("Int8").copy()
    if with_roster:
        answers.insert(0, "class", [f"Room {row // CLASS_SIZE + 1}" for row in range(len(answers))])
        answers.insert(0, "name", [f"Simulated student {row + 1}" for row in range(len(answers))])
    answers.to_csv(folder / "results.csv", index_label="student")
    pd.DataFrame(q.ticks.astype(int), q.items, q.skills).to_csv(folder / "q.csv", index_label="item")
    return folder / "results.csv", folder / "q.csv"


def write_year(design, folder):
    """A test whose last few students come late, a roster, and a later test on the same skills."""
    (folder / "later").mkdir()
    write_files(design, folder / "later", seed=2)
    results, q = write_files(design, folder, with_roster=True)
    header, *lines = results.read_text().splitlines(keepends=True)
    results.write_text("".join([header, *lines[:-LATE]]))
    (folder / "late.csv").write_text("".join([header, *lines[-LATE:]]))
    ids = (line.partition(",")[0] for line in lines)
    rows = (
        f"{who},School {row // (20 * CLASS_SIZE) + 1},{'YN'[row % 5 > 0]}\n" for row, who in enumerate(ids)
    )
    (folder / "roster.csv").write_text("".join(["student,school,support\n", *rows]))
    return results, q
