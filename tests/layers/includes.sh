#!/bin/bash
# Includes point one way: base <- ir <- front, link, pass <- target <- api <- run <- cli.
# No target includes another.
set -o pipefail
grep -rn '^#include "' src | awk -F '[/:"]' '
    BEGIN {
        rank["base"] = 1; rank["ir"] = 2; rank["front"] = rank["link"] = rank["pass"] = 3
        rank["target"] = 4; rank["shale"] = rank["api"] = 5; rank["run"] = 6; rank["cli"] = 7
        rank["glslc"] = rank["module"] = 8
    }
    {
        split($0, quoted, "\"")
        parts = split(quoted[2], included, "/")
        is_own = included[1] == $2 || ($2 == "api" && included[1] == "shale")
        crosses_targets = is_own && $2 == "target" && parts > 2 && included[2] != $3
        if (!(included[1] in rank) || crosses_targets || !(is_own || rank[included[1]] < rank[$2])) {
            print "points the wrong way: " $0
            failed++
        }
    }
    END {
        print NR - failed " passed, " failed + 0 " failed"
        exit failed > 0
    }'
