-- How has that enrichment changed since 2014, and why?
SELECT name, change, cause, fdr, old_fdr
FROM compare_enrichment(['wg', 'arm', 'dsh', 'fz', 'fz2', 'sgg', 'pan', 'Axn', 'Apc'], 'fly-2014-09-30')
LIMIT 10;
