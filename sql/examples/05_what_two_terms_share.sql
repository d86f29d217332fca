-- What is the nearest common ancestor of the nucleus and the mitochondrion?
SELECT term_id, nucleus.name, nucleus.distance + mitochondrion.distance AS steps
FROM ancestors_of('nucleus') AS nucleus
JOIN ancestors_of('mitochondrion') AS mitochondrion USING (term_id)
ORDER BY steps
LIMIT 1;
