-- Returns one warning for each state of the present that a user might not expect.
SELECT format(
    '{} is a slim or another part of GO, so it is used only where --release names it.', name
)
FROM release
WHERE is_partial

UNION ALL
SELECT format(
    'The present release, {}, looks partial: it has {:,} terms, {:,} of them without a parent, in {} '
    || 'of the aspects. A complete GO release has over {:,} terms, and one root in each of three aspects.',
    name, term_count, root_count, aspect_count, $min_complete_term_count
)
FROM release, (
    SELECT count(*) AS root_count, count(DISTINCT aspect) AS aspect_count
    FROM term
    ANTI JOIN (FROM term_relation WHERE relation IN ('is_a', 'part_of')) USING (term_id)
    WHERE NOT is_obsolete
)
WHERE is_present AND (term_count < $min_complete_term_count OR root_count != 3 OR aspect_count != 3)

UNION ALL
SELECT format(
    '{} has only a few rows in a file of several species, so it does not replace the present of {}.',
    name, species
)
FROM snapshot
WHERE is_stray

UNION ALL
SELECT DISTINCT format(
    'The suggestions for {} were made from older data. Run `gowh predict` to update them.', species
)
FROM suggesting_run
JOIN snapshot USING (taxon_id)
WHERE NOT is_current

UNION ALL
SELECT format(
    'Review {} ({} {}) applies to no gene: {} ({}) is not in the present. It is kept, and listed in orphaned_review.',
    review_id, decision, term_id, symbol, gene_id
)
FROM orphaned_review

UNION ALL
SELECT message FROM other_series

UNION ALL
SELECT format(
    'The present of {} is {}, and {}. If it is incomplete: `gowh remove {}`.', species, name, loss, name
)
FROM alarming_loss
JOIN snapshot ON snapshot.name = alarming_loss.snapshot
WHERE is_present AND NOT is_minor

UNION ALL
SELECT message FROM held_snapshot

UNION ALL
SELECT format('{} is held back with the held snapshot, so that the present is unchanged.', name)
FROM release
WHERE is_held

UNION ALL
SELECT format(
    '{:,} of the {:,} rows of {} are on terms unknown or obsolete in the present release, {}, and '
    || 'count only in its as-of forms. Load annotations and a GO release of about the same date.',
    unresolved_count, present_snapshot.row_count, present_snapshot.name, present_release.name
)
FROM (SELECT taxon_id, count(*) AS unresolved_count FROM annotation WHERE term_id IS NULL GROUP BY ALL)
JOIN snapshot AS present_snapshot USING (taxon_id)
JOIN release AS present_release ON present_release.is_present AND present_release.name != present_snapshot.release
WHERE present_snapshot.is_present AND unresolved_count > $unresolved_warning_fraction * present_snapshot.row_count

UNION ALL
SELECT format(
    'The taxon constraints do not apply to {}, as no loaded file has the complete lineage. GO''s ncbitaxon_import.obo has most.',
    string_agg(species, ', ' ORDER BY species)
)
FROM snapshot
ANTI JOIN internal.taxon_lineage USING (taxon_id)
WHERE is_present AND NOT is_minor AND taxon_id < $min_custom_taxon_id AND EXISTS (FROM history.taxon_file WHERE format = 'taxon-constraints')
HAVING count(*) > 0

ORDER BY 1;
