CREATE MACRO why_gene_has(gene_text, term_text, in_species := NULL, as_of := 'present') AS TABLE
WITH RECURSIVE descendant_term AS (
    FROM descendants_of(term_text, as_of := as_of)
),
supporting_row AS (
    SELECT DISTINCT gene_id, symbol, taxon_id, term_id, descendant_term.name, evidence, reference, distance
    FROM annotation_at(as_of)
    JOIN descendant_term USING (term_id)
    WHERE (taxon_id, gene_id) IN (
        SELECT (taxon_id, gene_id) FROM gene_at(as_of)
        WHERE (taxon_id, locus_id) IN (SELECT unnest(genes_meant(gene_text, in_species, as_of)))
    ) AND NOT is_negated AND evidence != 'ND'
),
-- For each term, one edge on a shortest path to the requested term.
parent_edge AS (
    SELECT child.term_id, min((relation_row.relation, parent.term_id, parent.name)) AS edge
    FROM history.term_relation AS relation_row
    JOIN descendant_term AS child ON child.term_id = relation_row.term_id
    JOIN descendant_term AS parent ON parent.term_id = relation_row.target_id AND parent.distance = child.distance - 1
    WHERE relation_row.release_id = release_at(as_of) AND relation_row.relation IN ('is_a', 'part_of')
    GROUP BY ALL
),
walk (start_id, path_ids, path) AS (
    SELECT DISTINCT term_id, [term_id], name FROM supporting_row
    UNION ALL
    SELECT start_id, list_append(path_ids, edge[2]), path || ' -' || edge[1] || '-> ' || edge[3]
    FROM walk
    JOIN parent_edge ON parent_edge.term_id = path_ids[-1]
)
SELECT gene_id, symbol, taxon_id, term_id, evidence, reference, distance, path, path_ids
FROM supporting_row
JOIN walk ON start_id = term_id AND len(path_ids) = distance + 1
ORDER BY gene_id, distance, term_id, evidence, reference;

COMMENT ON MACRO TABLE why_gene_has IS
    'The annotations that imply a term for a gene, each with a shortest path from the annotated term to that term. The result is empty if the gene does not have the term.';
