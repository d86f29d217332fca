SELECT name, species FROM snapshot UNION ALL SELECT name, NULL FROM release ORDER BY name;
