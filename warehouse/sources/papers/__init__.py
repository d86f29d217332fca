"""One reader for each format of papers, and the record type that they share."""
