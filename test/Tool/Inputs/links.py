"""Prints each link or source path in the manual that leads nowhere. usage: links.py ROOT"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])


def prose(page):
    return re.sub(r"^ *```.*?```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


broken = []
for page in [*root.glob("*.md"), *root.glob("docs/**/*.md")]:
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        if not target.exists() or anchor and anchor not in anchors(target):
            broken.append(f"{page}: {file}#{anchor}")
    paths = re.findall(r"`((?:bench|examples|lib|test|tools|utils)/[\w/.-]+)`", prose(page))
    broken += [f"{page}: {path}" for path in paths if not (root / path).exists()]
sys.exit("\n".join(broken) or None)
