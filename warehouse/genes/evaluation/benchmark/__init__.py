"""The masked benchmark of the dRW paper: hides leaf terms, and measures their recovery."""
