"""Run the code blocks of a manual page."""

import os
import re
import subprocess
import sys
import sysconfig


def run_blocks(page, working_directory, **env):
    """Yield the output of each gowh line of the shell blocks, then of all Python as one program."""
    text = page.read_text("utf-8")
    env |= {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}

    def run_command(*command):
        result = subprocess.run(
            command, cwd=working_directory, env=os.environ | env, capture_output=True, text=True
        )
        assert result.returncode == 0, (command, result.stderr)
        return result.stdout

    for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines():
        if line.startswith("export "):
            env.update([line.removeprefix("export ").split("=")])
        elif "uv run" not in line:  # `uv run` would start these tests recursively.
            output = run_command("bash", "-c", line)
            if line.startswith("gowh "):
                yield output
    yield run_command(
        sys.executable, "-c", "".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    )
