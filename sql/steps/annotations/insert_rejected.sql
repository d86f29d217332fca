-- Stores the malformed lines, and frees the memory of the parsed file.
INSERT INTO rejected_row
SELECT $file, line, min(problem), text, $sha256
FROM parsed_row
JOIN numbered_line USING (line)
WHERE problem IS NOT NULL AND $sha256 NOT IN (SELECT sha256 FROM rejected_row)
GROUP BY line, text
ORDER BY line;

DROP TABLE numbered_line;
DROP TABLE parsed_row;
