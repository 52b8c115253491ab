"""The painters of printed pages."""
