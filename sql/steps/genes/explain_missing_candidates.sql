SELECT CASE
    WHEN EXISTS (FROM forbidden_term WHERE taxon_id = $taxon_id AND term_id = $term_id) THEN 'a taxon constraint forbids it for the species'
    WHEN $term_id IN (FROM barred_term) THEN 'GO marks it as not to be used in annotations'
    WHEN NOT EXISTS (FROM internal.term_gene_count WHERE taxon_id = $taxon_id AND term_id = $term_id)
        THEN 'no gene of the species has it, and only `gowh predict --all-terms` scores such terms'
    ELSE 'nothing supports it for a gene that lacks it'
END;
