SET VARIABLE first_line = $first_line;

CREATE OR REPLACE TEMP VIEW mapped_row AS
SELECT
    line,
    len(cell) AS width,
    cell[1] AS id_space,
    cell,
    CASE WHEN width < 15 OR (width > 17 AND array_to_string(cell[18:], '') != '')
        THEN format('{} columns, not 15 to 17', width)
    END AS format_problem
FROM input_cell
WHERE line >= getvariable('first_line');
