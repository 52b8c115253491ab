"""Works out a layout from a table's headings and cells."""
