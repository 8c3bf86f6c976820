import json
import subprocess
from pathlib import Path


def run_node(driver, **given):
    """Runs a driver, by default in web/, on some JSON, and returns the JSON that it prints."""
    command = ["node", Path(__file__).parent / "web" / driver]
    done = subprocess.run(
        command, input=json.dumps(given), capture_output=True, encoding="utf-8", timeout=900
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
