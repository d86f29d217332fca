-- Marks the species $added as references, and unmarks $named.
DELETE FROM history.reference_species
WHERE taxon_id IN (SELECT taxon_id FROM species WHERE list_contains($named::VARCHAR[] || $added::VARCHAR[], species));

INSERT INTO history.reference_species SELECT taxon_id FROM species WHERE list_contains($added::VARCHAR[], species);
