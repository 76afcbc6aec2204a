#!/bin/bash
# Each fault is found at its line, and goes when its cause does. Sound shaders get no warning.
. tests/cli/common.sh
cp "$project"/tests/preview/*.{frag,shader_test} .

# blames PATTERN ARGUMENT...: there is one warning, which matches, and it has a remedy.
blames() {
    local pattern=$1
    shift
    expect 0 "$pattern" preview "$@"
    check test "$(grep -c 'warning:' err) $(grep -c '^note:' err)" = '1 1'
}

is_sound() {
    expect 0 '^Sound' preview "$@"
    check test ! -s err
}

expect 0 '' run stripes.shader_test --target ir --png stripes.png
blames "^time.frag:8:.*'time' is too large.*steps of 2 " time.frag --uniform time=3600 --size 32
blames '^hash.frag:7:.*this hash' hash.frag --size 32
blames '^scanlines.frag:6:.*gl_FragCoord' scanlines.frag --size 1920x4
blames '^scroll.frag:7:.*texture coordinate' scroll.frag --texture stripes.png --size 200x4
blames '^length.frag:7:.*overflow: the square' length.frag --size 32
blames '^underflow.frag:8:.*underflow' underflow.frag --uniform density=1e-4 --uniform gain=100 --size 32
blames '^cancellation.frag:6:.*cancellation' cancellation.frag --size 32

# The larger term is blamed, and an overflow even if it spoils few pixels.
blames "^plasma.frag:.*'time' is too large" plasma.frag --uniform time=3600 --size 32
blames '^vignette.frag:7:.*overflow' vignette.frag --size 518x2
check grep -q '^Spoiled on Mali: 1\.' out

is_sound vignette.frag --size 500x2
is_sound plasma.frag --size 32
is_sound time.frag --size 32
check grep -q 'Assuming --uniform time=1; try the largest' out
check test "$(grep -c 'one colour' out)" = 0
is_sound scanlines.frag --size 64x4
is_sound scroll.frag --size 32
is_sound sound-lighting.frag --size 48 --texture albedo=stripes.png
is_sound sound-edges.frag --size 128
is_sound a.vert a.frag --size 32
echo 'void main() { gl_FragColor.rgb = gl_Color.rgb; }' >no-alpha.frag
is_sound no-alpha.frag --size 8
check grep -q 'all one colour' out
is_sound "$project/examples/scene.shader_test" --size 120x80

# The worse of two faults comes first, in a script as in a shader.
expect 0 '' preview two-faults.shader_test
check test "$(grep warning: err | cut -d: -f2 | xargs)" = '15 14'
expect 0 '^two-faults.shader_test:14:' preview two-faults.shader_test --uniform reach=1

# Three panels, and the same result on any number of threads.
expect 0 '' preview hash.frag --size 40x24 -j 1 -o one.png
mv err one.err
expect 0 '' preview hash.frag --size 40x24 -j 5
check cmp one.png hash.preview.png
check cmp one.err err
check test "$(od -An -tu1 -j16 -N8 one.png | xargs)" = '0 0 0 120 0 0 0 24'

head -c 60 stripes.png >short.png
echo 'void main() { gl_FragColor = missing; }' >wrong.frag
expect 1 "no uniform 'tme'; it has time" preview time.frag --uniform tme=1 -o one.png
expect 1 'is a float, but is given 2 numbers' preview time.frag --uniform time=1,2 -o one.png
expect 1 '^a.frag: error: cannot be read as a PNG' preview scroll.frag --texture a.frag
expect 1 '^short.png: error: cannot be read as a PNG' preview scroll.frag --texture short.png
expect 1 'more textures than' preview time.frag --texture stripes.png
expect 1 '^wrong.frag:1:30: error' preview wrong.frag -o one.png
expect 1 'no fragment shader' preview a.vert
expect 2 'takes a name and numbers' preview time.frag --uniform time=soon
expect 2 'takes a width and height' preview time.frag --size 0x4
expect 2 'does not take --uniform' check time.frag --uniform time=1
check cmp one.png hash.preview.png
finish
