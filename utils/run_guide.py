"""Runs the commands of a page's `console` blocks, in a copy of the examples.

A command starts with `$ `. It must succeed, or fail if it ends in `# fails`. The lines
under it must be among what it prints, in that order; `...` in them stands for any text.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path


def commands(page: str) -> Iterator[tuple[str, list[str]]]:
    """Each command, with the lines that it should print."""
    for block in re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        for item in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, *shown = item.splitlines()
            yield command, [line.strip() for line in shown if line.strip()]


def fault(command: str, shown: list[str], status: int, output: str) -> str | None:
    if bool(status) != command.endswith("# fails"):
        return f"its status is {status}"
    printed = (line.strip() for line in output.splitlines())
    for line in shown:
        pattern = re.compile(".*".join(map(re.escape, line.split("..."))))
        if not any(map(pattern.fullmatch, printed)):
            return f"it did not print '{line}'"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="a build folder or an installation: $BRIDGE")
    parser.add_argument("pages", type=Path, nargs="+")
    parser.add_argument("--skip", metavar="REGEX", help="leave out the commands that match")
    parser.add_argument("--given", type=Path, metavar="FOLDER",
                        help="the files that skipped commands would have made")
    arguments = parser.parse_args()
    prefix = arguments.prefix.resolve()
    os.environ.update(BRIDGE=str(prefix), PATH=f"{prefix}/bin{os.pathsep}{os.environ['PATH']}")

    counts: Counter[str] = Counter()
    for page in arguments.pages:
        with tempfile.TemporaryDirectory() as work:
            for folder in filter(None, [prefix / "share/doc/spirv-bridge/examples", arguments.given]):
                shutil.copytree(folder, work, dirs_exist_ok=True)
            for command, shown in commands(page.read_text()):
                if arguments.skip and re.search(arguments.skip, command):
                    print(f"skipped: {command}")
                    counts["skipped"] += 1
                    continue
                done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=work, text=True,
                                      errors="replace", stdin=subprocess.DEVNULL,
                                      stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
                problem = fault(command, shown, done.returncode, done.stdout)
                print(f"FAILED, as {problem}:" if problem else "passed:", command)
                print(done.stdout, end="", flush=True)
                counts["failed" if problem else "passed"] += 1
    print(", ".join(f"{counts[verdict]} {verdict}" for verdict in ["passed", "failed", "skipped"]))
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
