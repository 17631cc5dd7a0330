"""Runs every benchmark, one at a time, so that none competes with another for a core."""

import argparse
import subprocess
import sys
from pathlib import Path


def main() -> None:
    """Run the scripts named `*_speed` and `*_quality`."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--data", help="the folder of public data")
    parser.add_argument("--only", default="*", help="a pattern of names, such as 'walk_*'")
    arguments = parser.parse_args()
    failed = []
    for script in sorted(Path(__file__).parent.glob(f"{arguments.only}.py")):
        if not script.stem.endswith(("_speed", "_quality")):
            continue
        print(f"\n## {script.stem}", flush=True)
        takes_data = '"--data"' in script.read_text(encoding="utf-8")
        data = ["--data", arguments.data] if takes_data and arguments.data else []
        if subprocess.run([sys.executable, "-m", f"benchmarks.{script.stem}", *data]).returncode:
            failed.append(script.stem)
    if failed:
        sys.exit(f"Not finished: {', '.join(failed)}. Those that read public data need DATA=DIR.")


main()
