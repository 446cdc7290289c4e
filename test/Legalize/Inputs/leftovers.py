"""usage: leftovers.py FILE COMMAND...: each line of FILE is a rewrite's name and a module, with | for a new line."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import subprocess
import sys
from pathlib import Path

lines = Path(sys.argv[1]).read_text().splitlines()
for line in lines:
    rewrite, module = line.split(": ", 1)
    said = subprocess.run(sys.argv[2:], input=module.replace("|", "\n"), capture_output=True, text=True).stderr
    if f"internal error: {rewrite} left behind" not in said:
        sys.exit(f"{rewrite} is not blamed: {said}")
print(f"all {len(lines)} are found")
