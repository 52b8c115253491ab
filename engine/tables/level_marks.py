"""How each level looks, wherever it is shown. Every tuple is in the order of Level.

The theme reads this at start-up, so it imports nothing.
"""

# Blue against orange stays distinct for colour-blind readers, and each level has a mark as well.
LEVEL_MARKS = ("✗", "◐", "✓", "?", "–")
LIGHT_FILLS = ("#f2994a", "#f7dc8b", "#9cc7ec", "#d5d8dc", "#f4f5f6")
DARK_FILLS = ("#c9691a", "#96803a", "#2f6ba0", "#5a5f66", "#303236")
# Darker means more need, so that a black and white copy loses nothing.
PAPER_FILLS = ("#f2a15c", "#f9dc8e", "#e0eefa", "#ffffff", "#ffffff")
# These stand before a score, and every PC's Arial has them. A bare score is a mastered one.
PAPER_SIGNS = ("×", "∆", "", "?", "–")
