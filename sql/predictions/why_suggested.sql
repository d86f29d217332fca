CREATE MACRO reasons_of(suggestions) AS TABLE
WITH positive_annotation AS NOT MATERIALIZED (
    SELECT locus_id AS gene_id, gene.symbol, object_class, taxon_id, term_id, reference, evidence
    FROM annotation
    JOIN gene USING (taxon_id, gene_id)
    WHERE NOT is_negated AND evidence != 'ND'
),
-- DuckDB would materialise all of locus_term if it were referenced several times, so only the suggested terms' rows are read.
suggested_term_gene AS MATERIALIZED (
    FROM locus_term SEMI JOIN query_table(suggestions) USING (taxon_id, term_id)
),
-- One row per gene, paper on at most 30 genes, and other gene and term that the paper supports.
shared_paper AS MATERIALIZED (
    WITH paper_row AS (
        SELECT *, count(DISTINCT gene_id) OVER (PARTITION BY taxon_id, reference) AS paper_gene_count
        FROM positive_annotation
        WHERE reference LIKE '%PMID:%' AND evidence NOT IN ('IEA', 'IBA', 'IBD')
            AND reference IN (SELECT reference FROM positive_annotation SEMI JOIN query_table(suggestions) USING (gene_id))
    )
    SELECT DISTINCT own_row.gene_id, taxon_id, ancestor_id AS term_id, reference, other_row.symbol, other_row.paper_gene_count
    FROM (SELECT DISTINCT gene_id, taxon_id, reference FROM paper_row SEMI JOIN query_table(suggestions) USING (gene_id)) AS own_row
    JOIN paper_row AS other_row USING (taxon_id, reference)
    JOIN term_ancestor USING (term_id)
    WHERE other_row.gene_id != own_row.gene_id AND other_row.paper_gene_count <= 30 AND other_row.object_class != 'complex'
),
-- Without MATERIALIZED, DuckDB 1.5 joins every gene's terms with all their descendants first.
suggestion_ancestor AS MATERIALIZED (
    SELECT gene_id, taxon_id, term_id, ancestor_id, distance
    FROM query_table(suggestions)
    JOIN term_ancestor USING (term_id)
    WHERE NOT is_implied AND ancestor_id IN (SELECT term_id FROM term_ancestor WHERE distance = 1)
        AND (taxon_id, ancestor_id) NOT IN (SELECT (taxon_id, term_id) FROM internal.term_gene_count WHERE is_general)
),
gene_link AS MATERIALIZED (
    FROM internal.gene_link SEMI JOIN query_table(suggestions) USING (run_id, taxon_id, gene_id)
),
cited_paper AS MATERIALIZED (
    SELECT DISTINCT taxon_id, gene_id, TRY_CAST(regexp_extract(reference, 'PMID:(\d+)', 1) AS INTEGER) AS pmid
    FROM positive_annotation
    SEMI JOIN query_table(suggestions) USING (taxon_id, gene_id)
    WHERE evidence NOT IN ('IEA', 'IBA', 'IBD')
),
-- The experimental rows of the other species that the runs read, for each suggested term that they imply.
other_annotation AS MATERIALIZED (
    SELECT snapshot, other_row.gene_id, species || ' ' || symbol AS label, ancestor_id AS term_id, pmid, distance, paper_gene_count
    FROM (
        SELECT *, count(DISTINCT gene_id) OVER (PARTITION BY pmid) AS paper_gene_count
        FROM internal.experimental_row((SELECT list(DISTINCT other_snapshot) FROM gene_link), 'present', DATE '9999-01-01')
        WHERE pmid IN (SELECT pmid FROM cited_paper) OR gene_id IN (SELECT other_gene_id FROM gene_link)
    ) AS other_row
    JOIN term_ancestor USING (term_id)
    WHERE ancestor_id IN (SELECT term_id FROM query_table(suggestions))
),
suggestion_reason AS (
    SELECT
        gene_id, taxon_id, suggestion.term_id, 'implied by' AS reason,
        reference AS source, evidence AS label, 0::DOUBLE AS sort_key
    FROM query_table(suggestions) AS suggestion
    JOIN positive_annotation USING (gene_id, taxon_id)
    JOIN term_ancestor AS ancestor ON ancestor.term_id = positive_annotation.term_id AND ancestor.ancestor_id = suggestion.term_id
    UNION
    (
        SELECT gene_id, taxon_id, suggestion.term_id, 'refines', ancestor_id, known_term.name, distance
        FROM suggestion_ancestor AS suggestion
        SEMI JOIN (
            SELECT locus_id AS gene_id, taxon_id, term_id AS ancestor_id
            FROM gene_term
            JOIN (FROM gene WHERE locus_id IN (SELECT gene_id FROM query_table(suggestions))) USING (taxon_id, gene_id)
        ) USING (gene_id, taxon_id, ancestor_id)
        JOIN term AS known_term ON known_term.term_id = ancestor_id
        QUALIFY row_number() OVER (PARTITION BY gene_id, taxon_id, suggestion.term_id ORDER BY distance, ancestor_id) = 1
    )
    UNION
    SELECT suggestion.gene_id, suggestion.taxon_id, suggestion.term_id, 'similar gene', neighbour_id, related_gene.symbol, -weight
    FROM query_table(suggestions) AS suggestion
    JOIN gene_neighbour USING (run_id, taxon_id, aspect, gene_id)
    JOIN suggested_term_gene AS related_gene
        ON related_gene.taxon_id = suggestion.taxon_id AND related_gene.gene_id = neighbour_id AND related_gene.term_id = suggestion.term_id
    UNION
    SELECT gene_id, taxon_id, term_id, 'shared paper', reference, symbol, paper_gene_count
    FROM shared_paper
    SEMI JOIN query_table(suggestions) USING (gene_id, taxon_id, term_id)
    UNION
    SELECT suggestion.gene_id, taxon_id, term_id, 'shared paper', 'PMID:' || pmid, label, paper_gene_count
    FROM query_table(suggestions) AS suggestion
    JOIN cited_paper USING (taxon_id, gene_id)
    JOIN other_annotation USING (pmid, term_id)
    WHERE paper_gene_count <= 30 AND (run_id, taxon_id, snapshot) IN (SELECT (run_id, taxon_id, other_snapshot) FROM gene_link)
    UNION
    SELECT
        suggestion.gene_id, taxon_id, suggestion.term_id, relation,
        coalesce('PMID:' || arg_min(pmid, (distance, pmid)), other_gene_id),
        label || coalesce(' (' || round(100 * identity)::INTEGER || '% identical)', ''),
        -weight
    FROM query_table(suggestions) AS suggestion
    JOIN gene_link USING (run_id, taxon_id, gene_id)
    JOIN other_annotation AS other
        ON other.snapshot = other_snapshot AND other.gene_id = other_gene_id AND other.term_id = suggestion.term_id
    GROUP BY suggestion.gene_id, taxon_id, suggestion.term_id, relation, other_gene_id, label, identity, weight
)
SELECT
    * EXCLUDE sort_key,
    row_number() OVER (PARTITION BY gene_id, taxon_id, term_id, reason ORDER BY sort_key, label, source) AS rank
FROM suggestion_reason;

COMMENT ON MACRO TABLE reasons_of IS 'why_suggested for a named table with a subset of the rows of gene_suggestion.';

-- Not a view: DuckDB would compute the reasons for all genes before filtering by gene.
CREATE MACRO why_suggested(gene_text, in_species := NULL) AS TABLE
WITH requested_gene AS MATERIALIZED (
    FROM gene WHERE (taxon_id, gene_id) IN (SELECT unnest(genes_meant(gene_text, in_species, 'present')))
),
requested_gene_suggestion AS MATERIALIZED (
    FROM suggestions_for('requested_gene')
)
FROM reasons_of('requested_gene_suggestion');

COMMENT ON MACRO TABLE why_suggested IS
    'One row per suggestion of a gene and fact that supports it. reason is implied by, orthologue, homologue, family member, shared paper, refines or similar gene; source is the reference, term or gene, and label the evidence code, name or symbol.';
