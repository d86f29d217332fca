SELECT paper_id, hash_part, year_part FROM paper_split_of(in_species := $species, seed := $seed);
