-- The experimental rows of the snapshots $others as of $taken_on, and what links their genes to those of $snapshot.
-- Reads the relations accession_index, gene_index and term_index.
-- Returns the other genes, their rows, their terms' ancestors, both sides' family features, the orthologue candidates,
-- and, if $is_uncurated, the terms that the other genes' domains imply.
CREATE TEMP TABLE other_row AS FROM internal.experimental_row($others, $release, $taken_on);

CREATE TEMP TABLE other_gene AS FROM internal.index_other_genes('other_row');

CREATE TEMP TABLE other_term AS
SELECT (row_number() OVER (ORDER BY term_id) - 1)::INTEGER AS other_term, term_id FROM (SELECT DISTINCT term_id FROM other_row);

-- The accessions of both sides. A node is the index of a gene of $snapshot or, after those, of another gene.
CREATE TEMP TABLE node_accession AS
SELECT gene AS node, false AS is_other, snapshot_id, taken_on, gene_id, symbol, gene_name, gene_synonyms
FROM history.gene
JOIN history.snapshot USING (snapshot_id)
JOIN accession_index USING (gene_id)
WHERE name = $snapshot
UNION ALL
SELECT other + (SELECT count(*) FROM gene_index), true, snapshot_id, taken_on, gene.gene_id, symbol, gene_name, gene_synonyms
FROM history.gene
JOIN history.snapshot USING (snapshot_id)
JOIN other_gene ON other_gene.snapshot = snapshot.name AND other_gene.gene_id = gene.locus_id;

CREATE TEMP TABLE node_source AS
SELECT DISTINCT node, is_other, source_id, names_orthologue
FROM (
    SELECT
        node, is_other, unnest(string_split_regex(with_from, '[|,]')) AS source_id,
        evidence IN ('ISS', 'ISO', 'ISA', 'IEA') AND least(annotated_on, taken_on) <= $taken_on AS names_orthologue
    FROM history.annotation
    JOIN node_accession USING (snapshot_id, gene_id)
    WHERE evidence IN ('ISS', 'ISO', 'ISA', 'ISM', 'IEA', 'IBA') AND NOT is_negated
);

FROM other_gene ORDER BY other;

SELECT other, other_term, coalesce(pmid, -1) AS pmid, (($taken_on - min(dated)) / 365.25)::FLOAT AS age
FROM other_row
JOIN other_gene USING (snapshot, gene_id)
JOIN other_term USING (term_id)
GROUP BY ALL
ORDER BY ALL;

SELECT other_term, term, distance
FROM other_term
JOIN term_ancestor_at($release) USING (term_id)
JOIN term_index ON term_index.term_id = ancestor_id;

-- Domains and families follow from the sequence, so they are independent of time.
SELECT node::INTEGER AS node, (dense_rank() OVER (ORDER BY text) - 1)::INTEGER AS feature
FROM (
    SELECT node, source_id AS text FROM node_source WHERE regexp_matches(source_id, '^(InterPro|PANTHER|EC|Pfam|HAMAP|UniRule):')
    UNION
    SELECT node, unnest(families) FROM node_accession JOIN history.listed_gene USING (snapshot_id, gene_id)
    UNION
    SELECT node, unnest(regexp_extract_all(lower(gene_name), '[a-z][a-z\d]{2,}')) FROM node_accession
    UNION
    SELECT node, '=' || unnest(string_split(lower(concat_ws('|', symbol, gene_synonyms)), '|')) FROM node_accession
);

SELECT gene::INTEGER AS gene, (other_node - (SELECT count(*) FROM gene_index))::INTEGER AS other, bool_or(is_named) AS is_named
FROM (
    SELECT own.node AS gene, other.node AS other_node, false AS is_named
    FROM node_accession AS own
    JOIN node_accession AS other ON lower(other.symbol) = lower(own.symbol) AND other.is_other
    WHERE NOT own.is_other
    UNION ALL
    SELECT least(source.node, named.node), greatest(source.node, named.node), true
    FROM node_source AS source
    JOIN node_accession AS named ON named.gene_id = source.source_id AND named.is_other != source.is_other
    WHERE names_orthologue
)
GROUP BY ALL
ORDER BY ALL;

SELECT DISTINCT (node - (SELECT count(*) FROM gene_index))::INTEGER AS other, term
FROM history.annotation
JOIN node_accession USING (snapshot_id, gene_id)
JOIN (FROM history.term_resolution WHERE release_id = release_at($release)) AS resolved_term USING (written_term_id)
JOIN term_ancestor_at($release) USING (term_id)
JOIN term_index ON term_index.term_id = ancestor_id
WHERE $is_uncurated AND is_other AND evidence = 'IEA' AND with_from LIKE '%InterPro:%' AND resolved_term.term_id != 'GO:0005515';
