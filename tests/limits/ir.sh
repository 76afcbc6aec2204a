#!/bin/bash
# IR text past a limit is refused, with a message that names the limit.
. tests/limits/common.sh

# ir NAME DECLARATIONS INSTRUCTIONS
ir() {
    printf 'shale-ir 1\nstage fragment\n%s\nfunction main()\n%s\nend\n' "$2" "$3" >"$1.ir"
}

# ir_past LIMIT NAME DECLARATIONS INSTRUCTIONS
ir_past() {
    ir "${@:2}"
    past "$1" "$2.ir"
}

ir_past nesting loops '' "$(lines loop 200000)"
ir_past nesting dimensions "global @a: float$(repeat '[1]' 200000)" ''
ir_past nesting pointers "global @a: $(repeat 'pointer(' 200000)" ''
ir_past nesting structures $'struct $S0\nend\n'"$(lines 'struct $S<N>\na: $S<M>\nend' 20000)" ''
ir_past nesting chain $'function f0()\nend\n'"$(lines 'function f<N>()\ncall f<M>()\nend' 20000)" \
    'call f20000()'

ir_past type-size array 'global @a: float[2000000000]' ''
doubling=$(lines 'struct $S<N>\na: $S<M>\nb: $S<M>\nend' 40)
ir_past type-size doubling $'struct $S0\na: float\nend\n'"$doubling" ''
ir_past type-size hollow $'struct $S0\nend\n'"$doubling"$'\nuniform @a: $S40' ''
ir_past type-size blocks $'block $B\na: float[]\nend\nbuffer @b: $B[2000000000]' ''

ir_past instructions calls \
    $'function f0()\nend\n'"$(lines 'function f<N>()\ncall f<M>()\ncall f<M>()\nend' 40)" 'call f40()'
ir_past instructions copy $'global @a: float[16000000]\nglobal @b: float[16000000]' 'copy @a, @b'

# A block may be empty, also where it is not the first member.
ir empty $'block $B\nend\nstruct $S\na: float\nb: $B\nend\nuniform @u: $S read' ''
expect 0 '' compile empty.ir --target tgsi -o code

repeat ' ' 17000000 >large.ir
past source large.ir

ir deep '' "$(lines 'if true' 300 && lines end_if 300)"
adjustable nesting 1000 deep.ir
finish
