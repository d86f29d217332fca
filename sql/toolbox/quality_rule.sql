CREATE VIEW quality_rule AS
SELECT coalesce(printf('GORULE:%07d', rule_number), 'NOT') AS rule, rule_number, problem
FROM (VALUES
    (1, 'malformed line'),
    (2, 'NOT on binding or protein binding'),
    (4, 'protein binding whose partner has no row that binds back'),
    (5, 'binding or protein binding by electronic, similarity or phylogenetic evidence'),
    (6, 'IEP or HEP outside biological process'),
    (7, 'IPI on a catalytic activity'),
    (8, 'a term that is too general to annotate'),
    (11, 'ND on a term that is no root, or a root without ND'),
    (13, 'a term that a taxon constraint forbids for the species'),
    (15, 'two equal taxa, or two taxa on a term that is not between species'),
    (16, 'IC without another GO id in with/from'),
    (17, 'IDA with a with/from'),
    (18, 'IPI without a with/from, other than of or to a complex'),
    (20, 'a merged, obsolete or unknown term'),
    (22, 'the reference is a loaded paper that is retracted'),
    (27, 'a reference that is not a PMID, DOI, GO_REF or database reference, or an unknown GO id in with/from'),
    (37, 'IBA that is not from GO_Central with GO_REF:0000033'),
    (39, 'a complex annotated to a complex'),
    (42, 'IKR, IRD or IMR without NOT'),
    (46, 'a self-binding term with another protein as its partner'),
    (50, 'ISS, ISA or ISO from the gene itself'),
    (54, 'ND beside real annotations in its aspect'),
    (61, 'a relation that the term does not allow'),
    (63, 'ISS, ISA or ISO without a with/from'),
    (65, 'a term that GO plans to make obsolete'),
    (NULL, 'a NOT row of the gene, on this term or one above it, contradicts this row')
) AS listed (rule_number, problem);

COMMENT ON VIEW quality_rule IS 'One row per check of quality_issue.';
