SELECT
    paper_id, gene_id, symbol, species, term_id, name, score, is_implied, title,
    evidence, sentence, mentioned_as, aspect, is_known, score_kind,
    count(*) OVER () AS total_count
FROM internal.list_open_rows($include_binding::BOOLEAN, $include_known::BOOLEAN)
JOIN snapshots_at('present') USING (taxon_id)
WHERE coalesce(species = $species::VARCHAR, true)
    AND ($paper_id::VARCHAR IS NULL OR paper_id = $paper_id)
    AND coalesce(gene_id = $locus_id::VARCHAR AND taxon_id = $taxon_id::INTEGER, true)
    AND list_contains($aspects::VARCHAR[], aspect)
    AND ($branch_id::VARCHAR IS NULL OR term_id IN (SELECT term_id FROM term_ancestor WHERE ancestor_id = $branch_id))
ORDER BY score DESC, paper_id, gene_id, term_id
LIMIT $row_limit OFFSET $row_offset;
