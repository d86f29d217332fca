CREATE MACRO is_id_switch(old, new) AS (
    -- The id format can change within one database, as SGD's did. Then the symbols match and the ids do not.
    SELECT
        (SELECT count(DISTINCT id_space) > 1 FROM history.snapshot WHERE name IN (old, new))
        OR count(DISTINCT symbol) FILTER (old_row.gene_id = new_row.gene_id) * 10 < count(DISTINCT symbol)
    FROM gene_at(old) AS old_row
    JOIN gene_at(new) AS new_row USING (symbol)
);

COMMENT ON MACRO is_id_switch IS 'Whether two snapshots use different types of gene id.';

CREATE MACRO gene_term_diff(old, new, evidence_set := 'all') AS TABLE
WITH id_space_check AS MATERIALIZED (
    SELECT CASE
        WHEN (SELECT count(DISTINCT taxon_id) FROM history.snapshot WHERE name IN (old, new)) > 1
        THEN error(old || ' and ' || new || ' are of different species')
        ELSE is_id_switch(old, new)
    END AS is_switch
),
snapshot_gene AS MATERIALIZED (
    SELECT *, count(*) OVER (PARTITION BY gene_id) = 2 AS is_retained
    FROM (
        SELECT false AS is_new, gene_id, symbol, taxon_id, coalesce(new_locus_id, locus_id) AS gene FROM match_loci(old, new)
        UNION ALL
        SELECT true, gene_id, symbol, taxon_id, locus_id FROM gene_at(new)
    )
),
-- The diff has two steps: ontology changes from state `old` to `between`, then annotation changes to `new`.
annotation_by_state AS MATERIALIZED (
    SELECT DISTINCT
        state, gene, written_term_id, term_id, resolution, evidence, is_retained,
        evidence IN (SELECT unnest(evidence_in(evidence_set))) AS is_in_evidence_set
    FROM (
        SELECT 'old' AS state, * FROM annotation_at(old)
        UNION ALL
        SELECT 'between', * FROM annotation_at(old, under_release := new)
        UNION ALL
        SELECT 'new', * FROM annotation_at(new)
    ) AS source_row
    JOIN snapshot_gene ON snapshot_gene.gene_id = source_row.gene_id AND snapshot_gene.is_new = (state = 'new')
    WHERE NOT is_negated AND evidence != 'ND'
),
-- The ontology change for each written_term_id. An id that resolves identically in both releases is unchanged.
term_id_change AS (
    SELECT
        written_term_id,
        CASE
            WHEN list_sort(list(DISTINCT term_id) FILTER (state = 'old'))
                IS NOT DISTINCT FROM list_sort(list(DISTINCT term_id) FILTER (state = 'between'))
                THEN 'moved edge'
            WHEN bool_or(state = 'between' AND resolution = 'merged') THEN 'merged term'
            WHEN bool_or(state = 'between' AND resolution IN ('obsolete', 'replaced')) THEN 'obsolete term'
            ELSE 'new or removed term'
        END::ENUM('moved edge', 'merged term', 'obsolete term', 'new or removed term') AS ontology_cause
    FROM annotation_by_state
    WHERE state != 'new'
    GROUP BY ALL
),
closure AS (
    SELECT false AS is_new, term_id, ancestor_id FROM term_ancestor_at(old)
    UNION ALL
    SELECT true, term_id, ancestor_id FROM term_ancestor_at(new)
),
direct_pair AS (
    SELECT
        gene,
        term_id,
        state != 'old' AS is_new,
        bool_or(is_in_evidence_set AND state = 'old') AS in_old,
        bool_or(is_in_evidence_set AND state = 'between') AS in_between,
        bool_or(is_in_evidence_set AND state = 'new') AS in_new,
        bool_or(state = 'between') AS in_between_any_evidence,
        bool_or(state = 'new') AS in_new_any_evidence,
        bool_or(is_in_evidence_set AND is_retained) AS is_on_retained_id,
        min(ontology_cause) FILTER (is_in_evidence_set AND state != 'new') AS ontology_cause
    FROM annotation_by_state
    LEFT JOIN term_id_change USING (written_term_id)
    GROUP BY ALL
),
changed_pair AS (
    FROM (
        SELECT
            gene,
            ancestor_id AS term_id,
            bool_or(in_old) AS in_old,
            bool_or(in_between) AS in_between,
            bool_or(in_new) AS in_new,
            bool_or(in_between_any_evidence) AND bool_or(in_new_any_evidence) AS in_both_any_evidence,
            bool_or((in_old OR in_new) AND ancestor_id = direct_pair.term_id) AS is_direct,
            bool_or(is_on_retained_id) AS is_on_retained_id,
            -- If an unchanged id propagates to this term in only one release, the cause is a moved edge.
            min(ontology_cause) AS ontology_cause
        FROM direct_pair
        JOIN closure USING (term_id, is_new)
        GROUP BY ALL
    )
    WHERE in_old != in_new
),
evidence_change AS (
    SELECT
        gene,
        term_id,
        string_agg(DISTINCT evidence, ' ' ORDER BY evidence) FILTER (state = 'old') AS old_evidence,
        string_agg(DISTINCT evidence, ' ' ORDER BY evidence) FILTER (state = 'new') AS new_evidence,
        bool_or(is_in_evidence_set AND state = 'old') AND bool_or(is_in_evidence_set AND state = 'new') AS is_kept
    FROM annotation_by_state
    WHERE state != 'between' AND term_id IS NOT NULL
    GROUP BY ALL
),
described_gene AS (
    SELECT
        gene,
        arg_max({'gene_id': gene_id, 'symbol': symbol, 'taxon_id': taxon_id}, (is_new, gene_id = gene)) AS latest,
        bool_or(is_retained) AS has_retained_id,
        bool_or(NOT is_new) AS is_in_old_snapshot,
        bool_or(is_new) AS is_in_new_snapshot
    FROM snapshot_gene
    GROUP BY ALL
),
described_term AS (
    SELECT term_id, coalesce(new_row.name, old_row.name) AS name, coalesce(new_row.aspect, old_row.aspect) AS aspect
    FROM term_at(old) AS old_row
    FULL JOIN term_at(new) AS new_row USING (term_id)
),
retired_term AS (
    SELECT DISTINCT
        written_term_id AS term_id,
        CASE resolution WHEN 'merged' THEN 'merged term' ELSE 'obsolete term' END AS ontology_cause
    FROM history.term_resolution
    WHERE release_id = release_at(new) AND resolution != 'current'
),
change AS (
    SELECT
        gene,
        term_id,
        CASE WHEN in_new THEN 'gained' ELSE 'lost' END AS change,
        CASE
            WHEN NOT (is_in_old_snapshot AND is_in_new_snapshot) AND (FROM id_space_check) THEN 'id space'
            WHEN NOT is_in_old_snapshot THEN 'gene added'
            WHEN NOT is_in_new_snapshot THEN 'gene dropped'
            WHEN in_between != in_old THEN coalesce(retired_term.ontology_cause, changed_pair.ontology_cause::VARCHAR)
            WHEN in_both_any_evidence THEN 'evidence'
            WHEN has_retained_id AND NOT is_on_retained_id
                THEN CASE WHEN in_new THEN 'accession added' ELSE 'accession dropped' END
            ELSE 'curation'
        END AS cause,
        is_direct
    FROM changed_pair
    JOIN described_gene USING (gene)
    LEFT JOIN retired_term USING (term_id)
    UNION ALL
    SELECT gene, term_id, 'kept', 'evidence', true FROM evidence_change WHERE is_kept AND old_evidence != new_evidence
)
SELECT
    latest.gene_id, latest.symbol, latest.taxon_id, term_id, name, aspect, change, cause, is_direct,
    old_evidence, new_evidence
FROM change
JOIN described_gene USING (gene)
JOIN described_term USING (term_id)
LEFT JOIN evidence_change USING (gene, term_id)
-- This filter raises the error for different species even if no pair has changed.
WHERE (FROM id_space_check) IS NOT NULL;

COMMENT ON MACRO TABLE gene_term_diff IS
    'One row per gene and propagated term that was gained or lost between two snapshots, or kept directly with other evidence codes, and the cause.';
