INSERT INTO workflow VALUES ($name, $species, $folder, $methods, $evidence, $papers, $cron, $reports::JSON, $exports::JSON, $method_parameters);
