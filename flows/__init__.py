"""Prefect flows. They orchestrate the jobs of `gowh.warehouse`, and contain no domain logic."""

import os

# Prefect reads these when it is imported, and passes them to any server that it starts.
os.environ.update(
    DO_NOT_TRACK="1",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS="false",
)
