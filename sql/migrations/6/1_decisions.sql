ALTER TABLE review ADD COLUMN write_id INTEGER;
ALTER TABLE review ADD COLUMN reason VARCHAR;
ALTER TABLE review ADD COLUMN accept_review_id INTEGER;
ALTER TABLE review ADD COLUMN undone_review_id INTEGER;

UPDATE review SET write_id = review_id;

COMMENT ON TABLE review IS
    'One row per decision on a gene and a term, or undo of one. No command changes or deletes one; review_status shows which stand.';
COMMENT ON COLUMN review.decision IS 'accept, reject, dismiss or undo.';
COMMENT ON COLUMN review.reason IS 'For a dismissal: wrong-gene, wrong-paper, wrong-term or NULL.';
COMMENT ON COLUMN review.undone_review_id IS 'For an undo: the decision that it reverts.';
