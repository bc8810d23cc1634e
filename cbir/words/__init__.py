"""Users' own words, kept in the database and laid over the shipped vocabulary."""
