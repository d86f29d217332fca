TRUNCATE internal.uncurated_paper;
INSERT INTO internal.uncurated_paper FROM internal.derive_uncurated_papers();

TRUNCATE internal.worklist_row;
INSERT INTO internal.worklist_row FROM internal.derive_worklist_rows();
