#!/bin/bash
# The AMD target as the command shows it.
# shellcheck source=tests/cli/common.sh
. tests/cli/common.sh

expect 0 'v_interp_p1_f32' compile a.vert a.frag --target amd:tahiti -S
expect 0 '' compile a.vert a.frag --target amd:gfx900 -o a.o --reflect a.json --col-format 0x4
check grep -q '"spi_col_format": 4' a.frag.json
expect 0 'fragment +amd:gfx1030' stats a.frag --target amd:polaris10 --target amd:gfx1030
check grep -qE 'fragment +amd:polaris10' out

# Blocks have the numbers of TGSI's instructions, and stand in their order.
cat >flow.tgsi <<'END'
FRAG
DCL IN[0], GENERIC[0], PERSPECTIVE
DCL OUT[0], COLOR
DCL TEMP[0]
  0: MOV TEMP[0], IN[0]
  1: BGNLOOP
  2:   IF TEMP[0].xxxx
  3:     MOV TEMP[0].x, IN[0].yyyy
  4:   ELSE
  5:     MOV TEMP[0].x, IN[0].zzzz
  6:   ENDIF
  7:   ADD TEMP[0], TEMP[0], IN[0]
  8:   IF TEMP[0].wwww
  9:     BRK
 10:   ENDIF
 11: ENDLOOP
 12: MOV OUT[0], TEMP[0]
 13: END
END
expect 0 '' compile flow.tgsi --target amd:polaris10 --dump=llvm -o flow.o
check test "$(grep -ahE '^[a-z0-9]+:$' out err | tr -d '\n')" = entry:loop1:if2:else4:endif6:if8:endif10:endloop11:

expect 0 's_cbranch_exec[nz]+ BB0_[0-9]+ +; BF8.(FF..|00.[1-9A-F])' compile flow.tgsi --target amd:gfx1030 -S
check test "$(grep -c '""' out)" = 0
expect 1 "LLVM IR .* limit 'instructions'" compile flow.tgsi --target amd:tahiti -S --limit instructions=200

# Reading an object back gives what compiling it listed, but for the names of labels.
instructions() {
    sed -nE 's/(branch[a-z_]*) [A-Za-z0-9_]+/\1/; s/ +;/;/p' out
}
for options in polaris10 gfx900 'gfx1030 --wave32' gfx1100; do
    read -ra words <<<"amd:$options"
    expect 0 '' compile flow.tgsi -S --target "${words[@]}"
    listed=$(instructions)
    expect 0 '' compile flow.tgsi -o flow.o --target "${words[@]}"
    expect 0 's_cbranch_exec[nz]+ word[0-9]+ ' disasm flow.o
    check test "$(instructions)" = "$listed"
done
# A table of constants follows the code, needs no scratch memory, and is not listed.
cat >constants.frag <<END
#version 450
layout(location = 0) flat in int index;
layout(location = 0) out vec4 color;
const vec4 table[] = { $(seq -s , -f 'vec4(%g, 1, 2, 3)' 1024) };
void main() { color = table[index]; }
END
for chip in polaris10 gfx1100; do
    expect 0 's_getpc_b64' compile constants.frag -S --target amd:$chip --no-spill
    listed=$(instructions)
    expect 0 '' compile constants.frag -o constants.o --reflect constants.json --target amd:$chip --no-spill
    check grep -q '"table_bytes": 16384' constants.json
    expect 0 '' disasm constants.o
    check test "$(instructions)" = "$listed"
done

head -c 500 flow.o >short.o
expect 1 'damaged' disasm short.o
printf '\377' | dd of=flow.o bs=1 seek=260 conv=notrunc status=none
expect 1 'damaged' disasm flow.o
expect 0 '' compile flow.tgsi --target amd:hawaii -o flow.o
expect 1 "for hawaii back; 'compile -S'" disasm flow.o

cat >table.frag <<'END'
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D pictures[];
layout(location = 0) flat in int index;
layout(location = 0) out vec4 color;
void main() { color = texture(pictures[nonuniformEXT(index)], vec2(0)); }
END
expect 0 'v_min_u32.* 0x3ff,' compile table.frag --target amd:polaris10 -S
expect 0 'v_min_u32.* 6,' compile table.frag --target amd:polaris10 -S --binding 0.0=combined_image_sampler,7

cat >two.frag <<'END'
#version 450
layout(push_constant) uniform P { vec4 first; vec4 second; };
layout(location = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;
void main() {
    color = first;
    weight = second;
}
END
expect 0 'exp dual_src_blend1 .* done' compile two.frag --target amd:gfx1100 -S
expect 1 'two.frag:7:.*up to byte 32, but the layout has 16' \
    compile two.frag --target amd:polaris10 --push-constants 16 -o two.o

# Each array is within the limit on types, but not all of them in one buffer.
cat >loose.frag <<END
#version 450
uniform float $(seq -s , -f 'a%g[16000000]' 17);
flat in int index;
out float sum;
void main() { sum = $(seq -s + -f 'a%g[index]' 17); }
END
expect 1 "loose.frag:2:.*with 'a17', the uniforms take more than" compile loose.frag --target amd:polaris10 -o a.o

expect 1 'only waves of 64 lanes' compile a.frag --target amd:polaris10 --wave32 -o a.o
expect 2 'the chips are tahiti' compile a.frag --target amd:rage128 -o a.o
expect 2 'digit up to 9' compile a.frag --target amd:tahiti --col-format 0xa -o a.o

finish
