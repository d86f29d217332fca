FROM term_change ORDER BY term_id, change, detail;
