"""Prints docs/extensions/README.md, from the list of extensions in overlay.json."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
from pathlib import Path

overlay = Path(__file__).resolve().parent.parent / "lib/SPIRV/Binary/overlay.json"
extensions = json.loads(overlay.read_text())["extensions"]
print(f"""\
<!-- Generated: python3 utils/extension_table.py > docs/extensions/README.md -->
# Extensions

The translator supports these {len(extensions)} extensions. When it writes SPIR-V, each needs
`--spirv-ext=+NAME`; when it reads, all are allowed. Where Khronos has renamed an `INTEL` extension
to `ALTERA`, both names work.

[SPV_INTEL_hw_thread_queries](SPV_INTEL_hw_thread_queries.md) has a page of its own, as has the
[requirements record](requirements-record.md), which needs no extension.

| Extension | Adds |
|---|---|""")
for name, purpose in sorted(extensions.items()):
    print(f"| `{name}` | {purpose} |")
