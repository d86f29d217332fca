CREATE MACRO annotation_at(as_of, under_release := NULL) AS TABLE
SELECT
    source_row.gene_id,
    source_row.symbol,
    selected_snapshot.taxon_id,
    resolved_term.term_id,
    resolved_term.aspect,
    source_row.evidence,
    source_row.is_negated,
    source_row.qualifier,
    source_row.reference,
    source_row.with_from,
    source_row.gene_name,
    source_row.gene_synonyms,
    source_row.gene_type,
    source_row.interacting_taxon_id,
    source_row.annotated_on,
    source_row.assigned_by,
    source_row.extension,
    source_row.product_form,
    coalesce(resolved_term.resolution, 'unknown') AS resolution,
    source_row.written_term_id,
    source_row.written_aspect,
    source_row.written_taxon_id,
    source_row.line,
    coalesce(source_row.source_file, selected_snapshot.file) AS source_file
FROM history.annotation AS source_row
JOIN (FROM history.snapshot SEMI JOIN snapshots_at(as_of) USING (snapshot_id)) AS selected_snapshot USING (snapshot_id)
LEFT JOIN (
    FROM history.term_resolution
    WHERE release_id = release_at(coalesce(under_release, as_of))
) AS resolved_term USING (written_term_id);

COMMENT ON MACRO TABLE annotation_at IS
    'The annotation view for the named snapshot, resolved against its release or under_release.';

CREATE VIEW annotation AS FROM annotation_at('present');

COMMENT ON VIEW annotation IS
    'One row per annotation row of the present, NOT and ND rows included. A row whose term was replaced by several appears once for each.';
COMMENT ON COLUMN annotation.source_file IS 'The loaded file that has the row.';
COMMENT ON COLUMN annotation.term_id IS 'GO id after repair; NULL if unresolved.';
