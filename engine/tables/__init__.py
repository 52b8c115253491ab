"""Every table and figure that is shown or exported, counted once."""
