-- One row per gene that has $term_id, with its strongest annotation to that term or a descendant.
WITH supporting_row AS (
    SELECT
        taxon_id, gene_id, term_id, evidence, reference, distance, category,
        internal.extract_weak_relation(qualifier) AS weak_relation
    FROM annotation
    JOIN (SELECT term_id, distance FROM term_ancestor WHERE ancestor_id = $term_id) USING (term_id)
    LEFT JOIN evidence_code USING (evidence)
    WHERE NOT is_negated AND evidence != 'ND'
),
strongest_row AS (
    SELECT
        taxon_id, locus_id AS gene_id, min(distance) AS min_distance,
        unnest(min({
            'is_weak': weak_relation IS NOT NULL, 'evidence_rank': internal.rank_evidence(category), 'distance': distance,
            'term_id': term_id, 'evidence': evidence, 'reference': reference, 'qualifier': weak_relation
        }))
    FROM supporting_row
    JOIN gene USING (taxon_id, gene_id)
    GROUP BY taxon_id, locus_id
)
SELECT
    symbol, gene_id, gene_name, species, qualifier, term.name, term_id, evidence, evidence_code.name AS evidence_name,
    category AS evidence_type, reference, if(min_distance = 0, 'directly', 'through a descendant') AS annotated, object_class
FROM strongest_row
JOIN gene USING (taxon_id, gene_id)
JOIN term USING (term_id)
LEFT JOIN evidence_code USING (evidence)
ORDER BY is_weak, evidence_rank, distance > 0, object_class != 'protein-coding', lower(symbol), species, gene_id;
