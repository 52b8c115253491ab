"""Starting the program: Qt, the interpreter's settings and unexpected errors."""
