-- For each other species, the snapshot with experimental rows that is nearest in date to $taken_on and is not from a later GO release.
-- The files of one release are generated up to 14 days apart. select_other_species.sql omits their later rows.
SELECT other.name, other.sha256
FROM snapshot AS other
SEMI JOIN internal.experimental_row_count USING (snapshot_id)
WHERE other.taxon_id != $taxon_id AND other.taken_on <= $taken_on::DATE + 14 AND NOT other.is_held
QUALIFY row_number() OVER (
    PARTITION BY other.taxon_id
    -- A species with a small share of a file is usually a host or a contaminant.
    ORDER BY other.is_minor, abs(other.taken_on - $taken_on::DATE), other.row_count DESC, other.sha256
) = 1
ORDER BY other.species;
