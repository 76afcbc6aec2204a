# What the tests of the command share. Each runs in an empty folder, with two shaders in it.
set -u
project=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1
passed=0
failed=0

cat >a.vert <<'END'
attribute vec4 position;
uniform mat4 transform;
varying vec2 uv;
void main() { uv = position.xy; gl_Position = transform * position; }
END
cat >a.frag <<'END'
// The picture, tinted.
uniform sampler2D picture;
varying vec2 uv;
void main() { gl_FragColor = texture2D(picture, uv) * 0.5; }
END

# check COMMAND...: the command succeeds.
check() {
    if "$@"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED at line ${BASH_LINENO[-2]}: $*"
        head -c 600 out err
    fi
}

# expect STATUS PATTERN ARGUMENT...: shale exits so, and prints a line that matches.
# Its two streams stay in the files out and err.
expect() {
    local status=$1 pattern=$2
    shift 2
    "$SHALE" "$@" >out 2>err
    check test $? = "$status"
    [ -z "$pattern" ] || check grep -aqE -- "$pattern" out err
}

skip_without_amd() {
    if "$SHALE" compile a.frag --target amd:polaris10 2>&1 | grep -q 'need libshale_llvm'; then
        echo "skipped: the AMD module is not built"
        exit 77
    fi
}

finish() {
    echo "$passed passed, $failed failed"
    [ "$failed" = 0 ] && [ "$passed" -gt 0 ]
}
