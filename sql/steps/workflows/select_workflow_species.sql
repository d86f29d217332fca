SELECT DISTINCT species FROM snapshot WHERE list_contains($names::VARCHAR[], name) AND NOT is_minor ORDER BY 1;
