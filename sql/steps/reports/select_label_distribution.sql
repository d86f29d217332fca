FROM label_distribution_of(in_species := $species) WHERE label_count <= $max_label_count ORDER BY label_count;
