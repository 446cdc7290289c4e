# usage: round-trip.sh INPUT OUTPUT FORMAT [options]
# A warning, such as one that debug info was dropped, fails the test.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
set -e
input=$1 output=$2 format=$3
shift 3
quietly() { "$@" 2> "$output.log" && ! [ -s "$output.log" ] || { cat "$output.log" >&2; false; }; }

quietly llvm-spirv "$input" -o "$output" --spirv-debug-info-version="$format" "$@"
if [[ $format == *-100 && $# == 0 ]]; then
  spirv-val "$output"
fi
quietly llvm-spirv -r -S "$output" -o -
