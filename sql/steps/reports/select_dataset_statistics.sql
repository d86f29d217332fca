FROM dataset_statistics_of(in_species := $species, seed := $seed) ORDER BY dataset, list_position(['BP', 'MF', 'CC'], aspect);
