SET VARIABLE input_path = $path;

-- Each line is read as one column, because the CSV reader would pad short rows and truncate at a mid-line `!`.
CREATE OR REPLACE TEMP MACRO input_line() AS TABLE
FROM read_csv(
    getvariable('input_path'), columns = {'text': 'VARCHAR'}, auto_detect = false, header = false,
    delim = '', quote = '', escape = '', new_line = '\n'
);
