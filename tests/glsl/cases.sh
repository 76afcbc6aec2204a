#!/bin/bash
# Checks the shaders of a .cases file, and compares all that is said of each with what it holds:
#
#     === NAME.frag [FLAG...]     the flags of `shale check`
#     the source
#     --- accepted                or rejected
#     LINE:COLUMN: error: ...     each message, without its excerpt
#
# cases.sh FILE --print gives the file as the compiler would have it.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

finish_case() {
    local status=0 messages
    messages=$(cd "$work" && "$SHALE" check "${words[@]}" 2>&1) || status=$?
    cat "$work/${words[0]}"
    case $status in
    0) echo '--- accepted' ;;
    1) echo '--- rejected' ;;
    *) echo "--- exit status $status" ;;
    esac
    sed -nE 's/^([^ :]+:([0-9]+:[0-9]+: ))?((error|warning|note): )/\2\3/p' <<<"$messages"
}

replay() {
    local is_source=false
    while IFS= read -r line; do
        if [[ $line == '=== '* ]]; then
            echo "$line"
            read -ra words <<<"${line#=== }"
            : >"$work/${words[0]}"
            is_source=true
        elif [[ $line == ---* ]]; then
            finish_case
            is_source=false
        elif $is_source; then
            printf '%s\n' "$line" >>"$work/${words[0]}"
        elif [ -z "$line" ]; then
            echo
        fi
    done <"$1"
}

if [ "${2:-}" = --print ]; then
    replay "$1"
else
    grep -q '^=== ' "$1"
    replay "$1" | diff -u "$1" -
fi
