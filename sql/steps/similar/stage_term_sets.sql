-- Indexes the genes $gene_ids, their terms and those terms' ancestors.
-- Returns the genes, the terms, the known pairs and the pairs of disjoint terms.

CREATE TEMP TABLE listed_gene AS
SELECT (row_number() OVER (ORDER BY position) - 1)::INTEGER AS gene, gene_id, symbol, taxon_id
FROM unnest($gene_ids) WITH ORDINALITY AS argument (gene_id, position)
JOIN gene USING (gene_id)
WHERE species = $species;

CREATE TEMP TABLE known_pair AS
SELECT gene_id, term_id
FROM (
    SELECT DISTINCT taxon_id, locus_id AS gene_id, aspect, term_id
    FROM direct_term_at('present', evidence_set := $evidence)
    JOIN gene USING (taxon_id, gene_id)
    WHERE NOT $propagated
    UNION ALL
    SELECT taxon_id, gene_id, aspect, term_id
    FROM locus_term_at('present', evidence_set := $evidence)
    WHERE $propagated
)
SEMI JOIN listed_gene USING (taxon_id, gene_id)
WHERE list_contains($aspects, aspect);

CREATE TEMP TABLE similarity_term_index AS
SELECT
    aspect,
    -- A parent has fewer ancestors than its child, so parents come first.
    (row_number() OVER (ORDER BY aspect, depth, term_id) - 1)::INTEGER AS term,
    term_id,
    information AS ic
FROM (
    SELECT term_id, count(*) AS depth
    FROM term_ancestor
    WHERE term_id IN (SELECT ancestor_id FROM term_ancestor SEMI JOIN known_pair USING (term_id))
    GROUP BY ALL
)
JOIN term_information($ic, in_species := $species, evidence_set := $evidence) USING (term_id);

SELECT gene, gene_id, symbol FROM listed_gene ORDER BY gene;

FROM similarity_term_index ORDER BY term;

SELECT gene, term FROM known_pair JOIN listed_gene USING (gene_id) JOIN similarity_term_index USING (term_id);

SELECT source.term, target.term AS other_term, path_length
FROM term_disjoint
JOIN similarity_term_index AS source ON source.term_id = term_disjoint.term_id
JOIN similarity_term_index AS target ON target.term_id = term_disjoint.target_id;
