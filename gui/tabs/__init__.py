"""A view of the document for each tab. Tabs never talk to each other."""
