SELECT paper_id, title, year, journal FROM merged_paper WHERE $paper_id IN (paper_id, 'DOI:' || doi) ORDER BY paper_id;
