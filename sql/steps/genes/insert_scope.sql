INSERT INTO run_scope VALUES (
    $run_id, $method, $is_default_method, $options, $taxon_id, $aspect,
    $snapshot, $release,
    $gene_count, $term_count, $prediction_count,
    $score_kind, $min_suggestion_score
);
