INSERT INTO backtest
SELECT $run_id, $backtest, $old, $new, count(new_locus_id), count(*) - count(new_locus_id)
FROM internal.backtest_gene($old, $new)
RETURNING gene_count, gone_gene_count;
