SELECT feature, arg_max(exponent, run_id)
FROM tuned_exponent
WHERE experiment IS NULL AND species IS NOT DISTINCT FROM $species
GROUP BY feature;
