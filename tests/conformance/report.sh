#!/bin/bash
# report.sh RUN_ROWS COMPILE_ROWS: runs every suite whole, prints the table, and writes it into
# docs/conformance.md. Fails if a list of known failures is out of date.
set -uo pipefail

run_rows=$1
compile_rows=$2
document=docs/conformance.md
status=0

row() {
    printf '| %-16s | %-21s | %6s | %6s | %6s | %7s | %7s |\n' "$@"
}

counts() {
    local rows=$1 judge=$2 passed=$3 skipped=$4 total=$5
    local share=$((passed * 10000 / total))
    row "$rows" "$judge" "$total" "$passed" $((total - passed - skipped)) "$skipped" \
        "$(printf '%d.%02d%%' $((share / 100)) $((share % 100)))"
}

table() {
    row Rows Target Total Passed Failed Skipped Share
    echo '|------------------|-----------------------|-------:|-------:|-------:|--------:|--------:|'

    local result
    result=$("$compile_rows" tests/compile/known-failures.txt) || status=1
    while read -r tier right total; do
        counts "$tier" check "$right" 0 "$total"
    done < <(grep -E '^[a-z]+ [0-9]+ [0-9]+$' <<<"$result")

    while read -r rows target level _; do
        result=$("$run_rows" "$rows" "$target" "$level" 1) || status=1
        read -r passed _ _ _ skipped _ _ total <<<"$result"
        counts "$rows" "$target $level" "$passed" "$skipped" "$total"
    done < <(grep '^[a-z]' tests/conformance/suites.txt)
    return $status
}

# The table ends the document.
draft=$(mktemp)
trap 'rm -f "$draft"' EXIT
sed '/^## Results$/q' "$document" >"$draft"
echo >>"$draft"
table | tee -a "$draft" || status=1
cat "$draft" >"$document"
exit $status
