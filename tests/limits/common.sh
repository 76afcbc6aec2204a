# What the tests of limits share.
. tests/cli/common.sh

# repeat TEXT COUNT
repeat() { yes -- "$1" | head -n "$2" | tr -d '\n'; }

# lines TEXT COUNT: in each line, <N> stands for its number, from 1, and <M> for the one before.
lines() {
    local text=${1//<N>/\\1}
    paste <(seq "$2") <(seq 0 $(($2 - 1))) | sed -E "s|(.*)\t(.*)|${text//<M>/\\2}|"
}

# refuses LIMIT ARGUMENT...: the command exits 1, and names that limit.
refuses() {
    local limit=$1
    shift
    expect 1 "limit '$limit'" "$@"
}

# past LIMIT FILE [FLAG...]: compiling it is refused.
past() { refuses "$1" compile "${@:2}" --target spirv -o never; }

# adjustable LIMIT N FILE: it compiles with that limit, and not with a tenth of it.
adjustable() {
    expect 0 '' compile "$3" --target spirv -o code --limit "$1=$2"
    past "$1" "$3" --limit "$1=$(($2 / 10))"
}
