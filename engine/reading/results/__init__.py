"""From a table and its layout to each student's points."""
