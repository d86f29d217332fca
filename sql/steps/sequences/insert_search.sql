-- Stores one search from DIAMOND's output files $paths, without the hits of a sequence on itself.
INSERT INTO history.sequence_hit
SELECT $query_set_id, query_line, $target_set_id, target_line, percent_identity / 100, alignment_length, bit_score, e_value
FROM read_csv(
    $paths::VARCHAR[], auto_detect = false, header = false, delim = '\t',
    columns = {
        'query_line': 'INTEGER', 'target_line': 'INTEGER', 'percent_identity': 'DOUBLE',
        'alignment_length': 'INTEGER', 'bit_score': 'FLOAT', 'e_value': 'DOUBLE'
    }
)
WHERE $query_set_id != $target_set_id OR query_line != target_line
ORDER BY query_line, target_line;

INSERT INTO history.sequence_search VALUES ($query_set_id, $target_set_id, $program, $now);
