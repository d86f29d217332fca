-- Version 2 of run.parameters: sorted keys, the version, and the options --parameter and --store.
UPDATE run SET parameters = json_normalize(json_merge_patch(
    parameters,
    '{"parameters_version": 2}',
    CASE kind WHEN 'tune' THEN '{}' WHEN 'score' THEN '{"store": false}' ELSE '{"method_parameters": {}}' END
));
COMMENT ON COLUMN run.parameters IS
    'Every option of the job, defaults included, with sorted keys. parameters_version identifies the set of keys.';

ALTER TABLE workflow ADD COLUMN method_parameters JSON DEFAULT '{}';
COMMENT ON COLUMN workflow.method_parameters IS 'The values of --parameter, by METHOD.NAME.';

COMMENT ON COLUMN run_input.kind IS
    'The kind of loaded file; predictions for a scored file; or method for the source code of a plug-in.';
COMMENT ON COLUMN run_scope.options IS
    'The arguments of the method''s constructor; NULL where each benchmark task tuned its own.';
