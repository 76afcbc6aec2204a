#!/bin/bash
# GLSL past a limit is refused, with a message that names the limit.
. tests/limits/common.sh

# shader GLOBALS STATEMENTS
shader() { printf '#version 430\nin float x;\nout float y;\n%s\nvoid main() { %s }\n' "$1" "$2"; }

# shader_past LIMIT NAME GLOBALS STATEMENTS
shader_past() {
    shader "$3" "$4" >"$2.frag"
    past "$1" "$2.frag"
}

shader_past nesting parentheses '' "y = $(repeat '(' 200000) x $(repeat ')' 200000);"
shader_past nesting braces '' "$(repeat '{' 200000) $(repeat '}' 200000)"
shader_past nesting condition "#if $(repeat '(' 200000) 1" ''
shader_past nesting negations "#if $(repeat '!' 200000) 1" ''
shader_past nesting arguments '#define F(a) a' "y = $(repeat 'F(' 1000) x $(repeat ')' 1000);"
printf '#extension GL_GOOGLE_include_directive : enable\n#include "self.frag"\n' >self.frag
past nesting self.frag

repeat ' ' 17000000 >large.frag
past source large.frag
: >part0.glsl
for i in $(seq 40); do printf '#include "part%d.glsl"\n' $((i - 1)) $((i - 1)) >"part$i.glsl"; done
shader_past source includes $'#extension GL_GOOGLE_include_directive : enable\n#include "part40.glsl"' ''

shader_past macro-tokens macros $'#define M0 x\n'"$(lines '#define M<N> M<M> + M<M>' 40)" 'y = M40;'
shader_past macro-tokens nothing $'#define M0\n'"$(lines '#define M<N> M<M> M<M>' 40)" 'M40'
shader_past macro-tokens twice '#define F(a) a + a' "y = $(repeat 'F(' 40) x $(repeat ')' 40);"
shader_past macro-tokens pasted $'#define P(a) a##a\n#define F(a) P(a)' \
    "y = $(repeat 'F(' 40) x $(repeat ')' 40);"

shader_past instructions calls \
    "float f0(float a) { return sin(a); } $(lines 'float f<N>(float a) { return f<M>(f<M>(a)); }' 40)" \
    'y = f40(x);'
shader_past instructions idle "void f0() {} $(lines 'void f<N>() { f<M>(); f<M>(); }' 40)" 'f40();'
shader_past instructions copy 'float a[16000000], b[16000000];' 'a = b; y = a[int(x)];'
shader_past instructions comparison 'float a[16000000], b[16000000];' 'y = float(a == b);'

shader_past type-size array 'float a[2000000000];' 'y = a[7];'
shader_past type-size dimensions 'float a[65536][65536];' 'y = a[7][7];'
shader_past type-size blocks 'buffer B { float a[]; } b[2000000000];' 'y = b[7].a[7];'
shader_past type-size structures "struct S0 { float a; }; $(lines 'struct S<N> { S<M> a, b; };' 40)" ''

shader 'struct S { float a; }; uniform S s[16000000];' 'y = s[7].a;' >symbols.frag
expect 1 'error: .*past the limit of 262144' check --link symbols.frag

shader "$(lines 'void f(float a[<N>]) {}' 1024)" '' >overloads.frag
expect 0 '' check overloads.frag
shader "$(lines 'void f(float a[<N>]) {}' 1025)" '' >overloads.frag
expect 1 'error: f.. is past the limit of 1024 overloads' check overloads.frag

# A loop is not unrolled beyond the target's budget.
shader '' 'y = x; for (int i = 0; i < 2000000000; i++) y = sin(y);' >loop.frag
expect 0 '' compile loop.frag --target mali-400 -o code
shader '' "y = x; $(repeat 'for (int i = 0; i < 2; i++) ' 40) y = sin(y);" >loops.frag
expect 0 '' compile loops.frag --target spirv -o code

shader '' "y = $(repeat '(' 300) x $(repeat ')' 300);" >deep.frag
adjustable nesting 1000 deep.frag
shader "#define M $(repeat 'x + ' 300) x" 'float a[300]; a[int(x)] = M; y = a[0];' >long.frag
adjustable source 2000 long.frag
adjustable memory 1000000 long.frag
adjustable macro-tokens 1000 long.frag
adjustable instructions 2000 long.frag
adjustable type-size 300 long.frag

shader '' "$(repeat 'y = z;' 100 | sed 's/z/\n&/g' | awk '{ sub(/z/, "z" NR) } 1')" >wrong.frag
expect 1 '' check wrong.frag --limit messages=3
check test "$(grep -c 'error: .*z' err)" = 3
finish
