# usage: withhold.sh INPUT OPTION
# Forbids each extension that the module uses in turn, and says what follows.
set -u
extensions() { sed -n 's/.* Extension "\(.*\)".*/\1/p'; }
for name in $(llvm-spirv "$@" -spirv-text -o - | extensions); do
  if ! output=$(llvm-spirv "$@" --spirv-ext="-$name" -spirv-text -o - 2>&1); then
    [[ $output == *"--spirv-ext=+$name"* ]] && echo "$name: refused" || echo "$name: $output"
  elif extensions <<<"$output" | grep -qx "$name"; then
    echo "$name: used all the same"
  else
    echo "$name: done without"
  fi
done
