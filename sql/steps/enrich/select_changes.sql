-- $genes and $background are newline-separated ids.
FROM compare_enrichment(
    string_split($genes, chr(10)), $old, background := string_split($background, chr(10)), evidence_set := $evidence, as_of := $as_of,
    min_size := $min_size::BIGINT, max_size := $max_size::BIGINT, max_fdr := $max_fdr
)
WHERE aspect IN (SELECT unnest($aspects::VARCHAR[]));
