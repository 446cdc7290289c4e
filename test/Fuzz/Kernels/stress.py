"""Checks that what llvm-stress generates becomes valid SPIR-V, comes back, and goes there again.

usage: stress.py WORK_FOLDER FIRST_SEED COUNT [SECONDS]
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import sys
import time
from pathlib import Path

from compare import Failed, NoReference, Route, run
from generate import HEADER


def main():
    work, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    end = time.monotonic() + float(sys.argv[4] if sys.argv[4:] else "inf")
    work.mkdir(parents=True, exist_ok=True)
    valid = failed = skipped = 0
    for seed in range(first, first + count):
        if time.monotonic() > end:
            break
        source = work / "stress.ll"
        run("llvm-stress", f"-seed={seed}", "-size=200", "-o", source)
        source.write_text(HEADER + source.read_text())
        route = Route(seed % 3, True, [f"--spirv-max-version=1.{seed % 7}"])
        try:
            route.translate(route.optimise(source))
            valid += 1
        except NoReference:
            skipped += 1
        except Failed as failure:
            print(f"fail: {source.rename(work / f'stress{seed}.ll')}: {route}: {failure}", flush=True)
            failed += 1
    print(f"llvm-stress: {valid} modules are valid, {failed} fail, {skipped} are skipped because opt fails")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
