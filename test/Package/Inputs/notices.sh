#!/usr/bin/env bash
# The installed prefix $1 has NOTICE.md, and every licence that this links to.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
set -euo pipefail
cd "$1/share/doc/spirv-bridge"
grep -q 'libdevice.*licenses/' NOTICE.md
grep -oP '\]\(\K[^):]+(?=\))' NOTICE.md | while read -r licence; do test -s "$licence"; done
