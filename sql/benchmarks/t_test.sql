-- For integer df, Student's t distribution function is a finite series in atan(|t| / sqrt(df)).
CREATE MACRO t_test_p(t, df) AS CASE WHEN df >= 1 AND t IS NOT NULL THEN greatest(
    0,
    1 - (df % 2) * atan(abs(t) / sqrt(df)) * 2 / pi()
    - sin(atan(abs(t) / sqrt(df))) / sqrt(pi()) * coalesce(list_sum([
        exp(lgamma((n + 1) / 2) - lgamma(n / 2 + 1)) * pow(cos(atan(abs(t) / sqrt(df))), n)
        FOR n IN range(df % 2, df - 1, 2)
    ]), 0)
) END;

COMMENT ON MACRO t_test_p IS 'Two-sided p-value of a t statistic with df degrees of freedom.';
