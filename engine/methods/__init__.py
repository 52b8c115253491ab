"""The methods that put students into groups."""
