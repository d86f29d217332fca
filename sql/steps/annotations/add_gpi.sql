-- GPI 1.1 has its database in the header, 1.2 in a column, and 2.0 within the id.
INSERT INTO gpi_entry
SELECT
    gpi_cell[1], gpi_cell[2], gpi_cell[3], gpi_cell[4], gpi_cell[5], gpi_cell[6],
    nullif(gpi_cell[if($version = '2.0', 8, 7)], ''),
    if($version = '2.0', gpi_cell[7], NULL)
FROM (
    SELECT CASE $version
        WHEN '1.1' THEN [$namespace || ':' || cell[1]] || cell[2:]
        WHEN '1.2' THEN [cell[1] || ':' || cell[2]] || cell[3:]
        ELSE cell
    END AS gpi_cell
    FROM input_cell
)
WHERE gpi_cell[6] != '' AND gpi_cell[1] NOT IN (SELECT product_id FROM gpi_entry)
QUALIFY row_number() OVER (PARTITION BY gpi_cell[1]) = 1;
