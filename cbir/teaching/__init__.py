"""Words that users teach by example, and their corrections of what was found."""
