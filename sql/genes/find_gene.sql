CREATE MACRO internal.find_genes_by_species(texts, in_species, as_of) AS TABLE
WITH candidate_gene AS (
    FROM gene_at(as_of) WHERE in_species IS NULL OR species = find_species(in_species)
),
query_entry AS (
    SELECT DISTINCT trim(unnest(texts::VARCHAR[])) AS wanted
),
gene_name_variant AS (
    SELECT gene_id, taxon_id, 1 AS tier,
        unnest([gene_id, substr(gene_id, strpos(gene_id, ':') + 1)]) AS name_variant
    FROM candidate_gene
    UNION ALL
    SELECT gene_id, taxon_id, 3, symbol FROM candidate_gene
    UNION ALL
    SELECT gene_id, taxon_id, 4, unnest(string_split(gene_synonyms, '|')) FROM candidate_gene
),
alternative_id AS (
    SELECT gene_id, taxon_id, bare_id(gene_id) AS xref, true AS is_primary_id FROM candidate_gene
    UNION ALL
    SELECT gene_id, taxon_id, xref, false FROM gene_xref WHERE as_of = 'present'
    UNION ALL
    SELECT locus_id, taxon_id, bare_id(gene_id), false FROM gene_successor WHERE as_of = 'present'
    UNION ALL
    SELECT gene_id, taxon_id, xref, false FROM gene_xref_at(as_of) WHERE as_of != 'present'
),
name_match AS (
    SELECT wanted, taxon_id, gene_id,
        CASE WHEN tier = 3 AND name_variant = wanted THEN 2 ELSE tier END AS tier, false AS is_xref
    FROM query_entry
    JOIN gene_name_variant ON lower(name_variant) = lower(wanted)
    UNION ALL
    -- A number without a prefix may be an id of Entrez or of another database, so both get tier 1.
    SELECT wanted, taxon_id, gene_id,
        CASE WHEN is_primary_id OR regexp_full_match(xref, '\d+') THEN 1 ELSE 4 END, NOT is_primary_id
    FROM query_entry
    JOIN alternative_id ON lower(xref) = lower(bare_id(wanted))
    SEMI JOIN candidate_gene USING (taxon_id, gene_id)
),
best_tier_match AS (
    SELECT wanted, taxon_id, gene_id, min(tier) AS tier, bool_and(is_xref) AS is_xref
    FROM name_match
    GROUP BY wanted, taxon_id, gene_id
    QUALIFY min(name_match.tier) = min(min(name_match.tier)) OVER (PARTITION BY wanted, taxon_id)
)
SELECT
    wanted,
    gene_id,
    symbol,
    taxon_id,
    species,
    gene_name,
    CASE WHEN is_xref THEN 'cross-reference'
        ELSE ['id', 'symbol', 'symbol in any case', 'synonym'][tier]
    END AS matched_by,
    -- A complex is often named after one of its subunits.
    accession_rank = min(accession_rank) OVER (PARTITION BY wanted, taxon_id, locus_id)
        AND is_complex = bool_and(is_complex) OVER (PARTITION BY wanted, taxon_id) AS is_best,
    locus_id,
    object_class,
    tier
FROM best_tier_match
JOIN candidate_gene USING (taxon_id, gene_id);

COMMENT ON MACRO TABLE internal.find_genes_by_species IS 'find_genes within each species, with the tier that matched, from 1.';

CREATE MACRO find_genes(texts, in_species := NULL, as_of := 'present') AS TABLE
SELECT * EXCLUDE tier
FROM internal.find_genes_by_species(texts, in_species, as_of)
QUALIFY tier = min(tier) OVER (PARTITION BY wanted)
ORDER BY wanted, species, symbol, locus_id, is_best DESC, gene_id;

COMMENT ON MACRO TABLE find_genes IS
    'For each text of a list, the accessions that match by id, else symbol, else symbol in any case, else synonym or cross-reference. is_best marks the accession with the most rows of each gene.';

CREATE MACRO find_gene(text, in_species := NULL, as_of := 'present') AS TABLE
FROM find_genes([text], in_species := in_species, as_of := as_of);

COMMENT ON MACRO TABLE find_gene IS 'find_genes for one text.';

CREATE MACRO genes_meant(text, in_species, as_of) AS (
    SELECT coalesce(list((taxon_id, locus_id)), error(concat('No gene is named ', text)))
    FROM find_gene(text, in_species := in_species, as_of := as_of)
    WHERE is_best
);

COMMENT ON MACRO genes_meant IS 'The taxon_id and locus_id of the best matches of find_gene, as a list. Raises an error if there is no match.';
