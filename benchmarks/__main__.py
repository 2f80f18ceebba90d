"""Run every speed benchmark in turn."""

import subprocess
import sys
from pathlib import Path

from benchmarks import harness

data = harness.parser(__doc__).parse_args().data
failed = []
for file in sorted(Path(__file__).parent.glob("[a-z]*.py")):
    if '__name__ == "__main__"' in file.read_text(encoding="utf-8"):
        print(f"\n== {file.stem}", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{file.stem}", data]).returncode:
            failed.append(file.stem)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
