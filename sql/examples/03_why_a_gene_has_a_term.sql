-- Which annotations imply signal transduction for dpp?
SELECT evidence, reference, path FROM why_gene_has('dpp', 'signal transduction', in_species := 'fly');
