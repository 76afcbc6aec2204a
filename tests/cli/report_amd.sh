#!/bin/bash
# `shale report` and `stats --budget` for AMD.
. tests/cli/common.sh
skip_without_amd

# The comment puts the last lines far from the first, as the line table counts.
cat >lines.frag <<END
varying vec2 uv;
uniform int count;
void main()
{
    float root = sqrt(uv.x);
    // $(printf '%0300d' 0)
    for (int i = 0; i < count; i++)
        root = fract(root * 1.7);
    gl_FragColor = vec4(exp2(uv.y) * root);
}
END
for chip in polaris10 gfx1030; do
    expect 0 '' report lines.frag --target amd:$chip -o page.html
    check grep -qE 'title="line 5">.*v_sqrt_f32' page.html
    check grep -qE 'title="line 8">.*v_fract_f32' page.html
    check grep -qE 'title="line 9">.*v_exp_f32' page.html
    check grep -q 'Only the chip limits it' page.html

    # The page shows the code that is emitted, and asking for the map changes no byte of that.
    expect 0 '' compile lines.frag --target amd:$chip
    check test "$(grep -oP '</span>\K[^<]*(?=</div></td>)' page.html | sed 's/&#34;/"/g')" = "$(grep -oP '^\t\K.*?(?= *;)' out)"
    expect 0 '' compile lines.frag --target amd:$chip -o plain.o
    expect 0 '"code_map"' compile lines.frag --target amd:$chip -g --reflect - -o mapped.o
    check cmp plain.o mapped.o
done

# A SIMD of GFX8 has 16 KiB of the LDS to its share.
cat >shared.comp <<'END'
#version 430
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float data[]; };
shared float cache[2048];
void main() { cache[gl_LocalInvocationIndex] = data[0]; barrier(); data[1] = cache[int(data[2])]; }
END
expect 0 '' report shared.comp --target amd:polaris10 -o page.html
check grep -q 'Occupancy: 2 of 8 waves' page.html
check grep -q 'fit with at most 5461 bytes of LDS a wave\.' page.html
expect 1 'has 2 waves; the budget is at least 3$' stats shared.comp --target amd:polaris10 --budget waves=3
expect 0 '^0 over budget' stats shared.comp --target amd:polaris10 --budget waves=2
# More waves are a gain.
"$SHALE" stats a.frag --target amd:polaris10 --json | sed 's/"waves": [0-9]*/"waves": 1/' >old.jsonl
expect 0 '^waves .* 1 +0$' stats a.frag --target amd:polaris10 --baseline old.jsonl
finish
