CREATE MACRO ancestors_of(wanted, as_of := 'present') AS TABLE
SELECT ancestor.term_id, ancestor.name, ancestor.aspect, min(distance) AS distance
FROM term_ancestor_at(as_of) AS link
JOIN term_at(as_of) AS ancestor ON ancestor.term_id = link.ancestor_id
WHERE link.term_id IN (SELECT unnest(terms_meant(wanted, as_of)))
GROUP BY ancestor.term_id, ancestor.name, ancestor.aspect
ORDER BY distance, ancestor.term_id;

COMMENT ON MACRO TABLE ancestors_of IS
    'A term, given by id or name, and its ancestors by is_a and part_of, ordered by distance.';

CREATE MACRO descendants_of(wanted, as_of := 'present') AS TABLE
SELECT descendant.term_id, descendant.name, descendant.aspect, min(distance) AS distance
FROM term_ancestor_at(as_of) AS link
JOIN term_at(as_of) AS descendant ON descendant.term_id = link.term_id
WHERE link.ancestor_id IN (SELECT unnest(terms_meant(wanted, as_of)))
GROUP BY descendant.term_id, descendant.name, descendant.aspect
ORDER BY distance, descendant.term_id;

COMMENT ON MACRO TABLE descendants_of IS
    'A term, given by id or name, and its descendants by is_a and part_of, ordered by distance.';

CREATE MACRO genes_of(wanted, in_species := NULL, evidence_set := 'all', as_of := 'present') AS TABLE
SELECT
    locus.gene_id, locus.symbol, locus.taxon_id, locus.species, locus.gene_name,
    min(descendant.distance) = 0 AS is_direct,
    list_sort(list(DISTINCT evidence)) AS evidence_codes,
    locus.object_class
FROM annotation_at(as_of)
JOIN descendants_of(wanted, as_of := as_of) AS descendant USING (term_id)
JOIN gene_at(as_of) AS accession USING (taxon_id, gene_id)
JOIN gene_at(as_of) AS locus ON locus.taxon_id = accession.taxon_id AND locus.gene_id = accession.locus_id
WHERE NOT is_negated
    AND evidence IN (SELECT unnest(evidence_in(evidence_set)))
    AND (in_species IS NULL OR locus.species = find_species(in_species))
GROUP BY locus.gene_id, locus.symbol, locus.taxon_id, locus.species, locus.gene_name, locus.object_class
ORDER BY locus.species, locus.symbol, locus.gene_id;

COMMENT ON MACRO TABLE genes_of IS
    'The genes, by locus_id, that have a term, given by id or name, directly or through a descendant.';
