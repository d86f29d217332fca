CREATE TEMP TABLE header_line (text VARCHAR);

CREATE TEMP TABLE exported_score AS SELECT gene_id, term_id, score::DOUBLE AS score FROM exported;

-- Prefer the accession in the annotations' product_form, then a Swiss-Prot one, which has a mnemonic entry name.
CREATE TEMP TABLE uniprot_accession AS
WITH reviewed_accession AS (
    SELECT id
    FROM history.mapped_id
    SEMI JOIN (FROM history.mapped_id WHERE regexp_full_match(id, '[A-Z\d]{1,5}_[A-Z\d]{3,5}')) USING (id_map_id, line)
),
product_accession AS (
    SELECT DISTINCT gene_id, bare_id(product_form) AS xref FROM annotation WHERE product_form LIKE 'UniProtKB:%'
)
SELECT
    gene_id,
    arg_min(xref, ((gene_id, xref) NOT IN (SELECT (gene_id, xref) FROM product_accession), xref NOT IN (FROM reviewed_accession), length(xref), xref))
        AS accession
FROM gene_xref
WHERE gene_id NOT LIKE 'UniProtKB:%' AND internal.is_uniprot_accession(xref)
GROUP BY gene_id;

-- Identical proteins of several genes have one accession.
CREATE TEMP TABLE cafa_prediction AS
SELECT coalesce(accession, substr(gene_id, strpos(gene_id, ':') + 1)) AS target_id, term_id, max(score) AS score
FROM exported_score
LEFT JOIN uniprot_accession USING (gene_id)
GROUP BY ALL;

-- CAFA 6 requires UniProt accessions, at most 1,500 terms per target, and three significant figures.
CREATE TEMP VIEW data_line AS
SELECT concat_ws(chr(9), escape_cell(target_id), escape_cell(term_id), format('{:.3g}', greatest(score, 0.001))) AS text
FROM cafa_prediction
QUALIFY row_number() OVER (PARTITION BY target_id ORDER BY score DESC, term_id) <= 1500
ORDER BY target_id, score DESC, term_id;

SELECT 'The rows contain duplicate pairs of gene_id and term_id. Export one run, and choose a method with --method.'
WHERE EXISTS (SELECT 1 FROM exported_score GROUP BY gene_id, term_id HAVING count(*) > 1)
UNION ALL
SELECT 'cafa requires 0 < score <= 1, but a score is NULL or outside that range.'
WHERE EXISTS (FROM exported_score WHERE (score > 0 AND score <= 1) IS NOT true);
