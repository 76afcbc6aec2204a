#!/bin/bash
# What an engine reads from the reflection to make a compute pipeline.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat >"$work/a.comp" <<'END'
#version 450
layout(local_size_x = 8, local_size_y = 4, local_size_y_id = 7) in;
layout(push_constant) uniform Push { mat4 transform; int count; };
layout(binding = 2) buffer Data { vec4 point; };
void main() { point = transform[count]; }
END
"$SHALE" compile "$work/a.comp" --target spirv -o "$work/a.spv" --reflect "$work/a.json"
facts=$(tr -d ' \n' <"$work/a.json")
for wanted in '{"version":1,"target":"spirv",' '"local_size":[8,4,1],"local_size_ids":[-1,7,-1]' \
    '"name":"Push","type":"Push","size":68,' '"set":0,"binding":2,"size":16,'; do
    if [[ $facts != *"$wanted"* ]]; then
        echo "$wanted is not in $facts"
        exit 1
    fi
done
