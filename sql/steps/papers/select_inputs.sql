-- A later record of a paper overrides an earlier one, so paper files are listed in load order.
SELECT kind, name, sha256
FROM loaded_file
LEFT JOIN (SELECT name, paper_file_id FROM history.paper_file) USING (name)
WHERE kind = 'papers'
    OR name IN (SELECT name FROM release WHERE is_present UNION SELECT name FROM snapshot WHERE is_present)
ORDER BY kind, paper_file_id, name;
