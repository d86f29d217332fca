-- Joins GPAD rows to `gpi_entry` and `eco_mapping`, and reports the genes and ECO ids that are missing there.
CREATE OR REPLACE TEMP TABLE relation_name AS
FROM (VALUES
    ('RO:0002327', 'enables'),
    ('RO:0002326', 'contributes_to'),
    ('RO:0002331', 'involved_in'),
    ('RO:0002263', 'acts_upstream_of'),
    ('RO:0004034', 'acts_upstream_of_positive_effect'),
    ('RO:0004035', 'acts_upstream_of_negative_effect'),
    ('RO:0002264', 'acts_upstream_of_or_within'),
    ('RO:0004032', 'acts_upstream_of_or_within_positive_effect'),
    ('RO:0004033', 'acts_upstream_of_or_within_negative_effect'),
    ('RO:0001025', 'located_in'),
    ('RO:0002432', 'is_active_in'),
    ('RO:0002325', 'colocalizes_with'),
    ('BFO:0000050', 'part_of')
) AS relation_row (relation_id, relation);

CREATE OR REPLACE TEMP TABLE gpad_row AS
WITH product_row AS (
    SELECT line, cell, if($version = '2.0', cell[1], concat(cell[1], ':', cell[2])) AS product_id
    FROM input_cell
    WHERE line >= $first_line
),
gene_row AS (
    SELECT
        product_row.*,
        -- GAF lists the rows of an isoform under its gene.
        coalesce(product.parent_id, encoder.product_id, regexp_replace(product_row.product_id, '^(UniProtKB:\w+)(-\d+|:PRO_\d+)$', '\1'))
            AS gene_id
    FROM product_row
    LEFT JOIN gpi_entry AS product USING (product_id)
    LEFT JOIN gpi_entry AS encoder ON encoder.product_id = product.encoder_id
)
SELECT
    gene_row.*,
    concat_ws('|', nullif(if($version = '2.0', cell[2], ''), ''), coalesce(relation, nullif(cell[3], ''))) AS qualifier,
    coalesce(eco_mapping.evidence, nullif(regexp_extract(cell[12], 'go_evidence=(\w+)', 1), '')) AS evidence,
    if(gene.product_id IS NULL, product, gene) AS entry
FROM gene_row
LEFT JOIN gpi_entry AS gene ON gene.product_id = gene_row.gene_id
LEFT JOIN gpi_entry AS product ON product.product_id = gene_row.product_id
LEFT JOIN eco_mapping ON eco_id = upper(cell[6])
LEFT JOIN relation_name ON relation_id = upper(cell[3])
ORDER BY line;

SET VARIABLE default_taxon = (
    SELECT CASE count(DISTINCT entry.taxon) WHEN 1 THEN min(entry.taxon) WHEN 0 THEN $taxon_id::VARCHAR END
    FROM gpad_row
);

CREATE OR REPLACE TEMP VIEW mapped_row AS
SELECT
    line,
    len(gpad_row.cell) AS width,
    split_part(gene_id, ':', 1) AS id_space,
    build_gaf_cells(
        gene_id,
        symbol := entry.symbol,
        qualifier := qualifier,
        term := gpad_row.cell[4],
        reference := gpad_row.cell[5],
        evidence := coalesce(evidence, gpad_row.cell[6]),
        with_from := gpad_row.cell[7],
        name := entry.name,
        synonyms := entry.synonyms,
        type := entry.type,
        taxon := concat_ws('|', coalesce(entry.taxon, getvariable('default_taxon')), nullif(gpad_row.cell[8], '')),
        date := split_part(gpad_row.cell[9], 'T', 1),
        assigned_by := gpad_row.cell[10],
        extension := gpad_row.cell[11],
        product := nullif(product_id, gene_id)
    ) AS cell,
    CASE
        WHEN width < 10 THEN format('{} columns, not 10 to 12', width)
        WHEN NOT contains(gene_id, ':') THEN format('"{}" is not a database and an id', gene_id)
        WHEN coalesce(entry.taxon, getvariable('default_taxon')) IS NULL THEN format('{} is not in the GPI', gene_id)
    END AS format_problem
FROM gpad_row;

SELECT
    count(DISTINCT gene_id) AS gene_count,
    count(DISTINCT gene_id) FILTER (entry.taxon IS NULL) AS undescribed_count,
    min(cell[6]) FILTER (evidence IS NULL AND regexp_full_match(cell[6], 'ECO:\d{7}')) AS unknown_eco_id
FROM gpad_row;
