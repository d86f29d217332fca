"""Open, write and migrate the warehouse. No other package accesses the database file."""
