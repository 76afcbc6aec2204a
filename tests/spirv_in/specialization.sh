#!/bin/bash
# The length of an output still follows its constant, once a module has been read and written again.
. tests/cli/common.sh

cat >sized.vert <<'END'
#version 450
layout(constant_id = 0) const int count = 3;
layout(location = 0) out vec4 values[count];
void main() { values[0] = vec4(1); }
END
expect 0 '' compile sized.vert --target spirv --target-env vulkan1.1 -o first.spv
expect 0 '' compile first.spv --target spirv -o second.spv
expect 0 'output .*: vec4\[5\]' opt second.spv --spec 0=5
finish
