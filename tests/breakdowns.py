"""A district that answered in letters, with one item keyed wrongly and one popular mistake."""

import numpy as np
import pandas as pd

from engine.model.project import Project
from engine.pipeline.open_results import open_files

LETTERS = np.array(list("ABCD"))
SKILLS = ("5.NBT.A.1", "5.NF.A.1", "5.MD.C.3")
DESCRIPTIONS = ("Place value", "Add and subtract fractions, with unlike denominators", "Volume")
MISKEYED, POPULAR = 2, 5  # Q3's key should be C, and most who miss Q6 choose D


def answer_sheet(students=240, items=12, seed=0):
    """The letters and the roster. South is weak on the first skill."""
    rng = np.random.default_rng(seed)
    everyone, key = np.arange(students), np.arange(items) % 4
    people = pd.DataFrame(
        {
            "School": np.where(everyone < students // 2, "North", "South"),
            "Class": [f"7{'ABCD'[n * 8 // students % 4]}" for n in everyone],
            "Teacher": [
                f"Ms {['Ash', 'Birch', 'Cedar', 'Elm', 'Fir', 'Oak', 'Pine', 'Yew'][n * 8 // students]}"
                for n in everyone
            ],
            "EL": np.where(everyone % 5 == 0, "Y", "N"),
        },
        pd.Index([f"S{n + 101}" for n in everyone], name="Student ID"),
    )
    ability = 1.2 * rng.normal(size=(students, 1)) + 0.6 * rng.normal(size=(students, len(SKILLS))) + 0.6
    ability[students // 2 :, 0] -= 1.3
    is_right = rng.random((students, items)) < np.where(ability > 0, 0.9, 0.25)[:, np.arange(items) % 3]
    wrong = (key + rng.integers(1, 4, is_right.shape)) % 4
    wrong[rng.random(students) < 0.8, POPULAR] = 3
    letters = LETTERS[np.where(is_right, key, wrong)]
    letters[::20, 0] = ""
    return pd.DataFrame(letters, people.index, [f"Q{n + 1}" for n in range(items)]), people


def key_of(sheet):
    key = LETTERS[np.arange(sheet.shape[1]) % 4]
    key[MISKEYED] = "A"
    return key


def write_district(folder, **sizes):
    """The paths of the results and the blueprint."""
    sheet, people = answer_sheet(**sizes)
    key = pd.DataFrame([key_of(sheet)], pd.Index(["Key"], name="Student ID"), sheet.columns)
    pd.concat([key, sheet]).join(people)[[*people, *sheet]].to_csv(folder / "autumn.csv")
    blueprint = pd.DataFrame({"Item": sheet.columns, "Standard": np.resize(SKILLS, sheet.shape[1])})
    blueprint["Description"] = np.resize(DESCRIPTIONS, sheet.shape[1])
    blueprint.to_csv(folder / "blueprint.csv", index=False)
    return folder / "autumn.csv", folder / "blueprint.csv"


def district(folder, **sizes):
    results, blueprint = write_district(folder, **sizes)
    return open_files([results], Project(), blueprint)
