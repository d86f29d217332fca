import shutil
import subprocess
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_imports_follow_the_layer_contracts(tmp_path):
    # import-linter cannot follow `gowh.__path__`, so it gets the layout of the wheel.
    shutil.copytree(ROOT / "gowh", tmp_path / "gowh")
    for name in ("flows", "warehouse"):
        shutil.copytree(ROOT / name, tmp_path / "gowh" / name)
    program = Path(sysconfig.get_path("scripts"), "lint-imports")
    command = [program, "--no-cache", ROOT / "pyproject.toml"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
