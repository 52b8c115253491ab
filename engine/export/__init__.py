"""Tables, workbooks and reports to hand over."""
