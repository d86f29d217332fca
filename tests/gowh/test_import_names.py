import subprocess
import sys

from tests.support.input_builders import A, C, build_gaf, build_obo, build_row

USER_SCRIPT = """
import os, sys
assert os.path.samefile(sys.path[0], ".")

import gowh

gowh.load("go.obo", "human.gaf")
gowh.predict(aspect="BP")
gowh.workflow_add("human")

assert not {"warehouse", "flows"} & sys.modules.keys()
import flows, warehouse
print(warehouse.OWNER, flows.OWNER)
"""


def test_api_works_when_user_has_modules_named_warehouse_and_flows(warehouse):
    for name in ("warehouse.py", "flows.py"):
        warehouse.write_file("OWNER = 'user'\n", name)
    warehouse.write_file(build_obo(), "go.obo")
    warehouse.write_file(build_gaf(build_row("P1", A), build_row("P2", C)), "human.gaf")
    command = [sys.executable, warehouse.write_file(USER_SCRIPT, "analysis.py")]
    result = subprocess.run(command, cwd=warehouse.directory, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "user user\n"), result.stderr
    assert C in warehouse.fetch_column("SELECT term_id FROM gene_suggestion")
    assert warehouse.fetch_column("SELECT name FROM workflow") == ["human"]
