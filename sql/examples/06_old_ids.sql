-- Which terms do the GO ids in an old spreadsheet resolve to?
FROM update_terms(['GO:0006917', 'GO:0000005', 'GO:0007049']);
