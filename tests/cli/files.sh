#!/bin/bash
# Files as people save them, files that are wrong, and what happens to the output.
. tests/cli/common.sh

"$SHALE" compile a.frag --target mali-400 -o clean.mbs
same_code() {
    expect 0 '' compile "$1" --target mali-400 -o variant.mbs
    check cmp clean.mbs variant.mbs
}
sed 's/$/\r/' a.frag >crlf.frag
(printf '\xef\xbb\xbf' && cat a.frag) >bom.frag
head -c -1 a.frag >unended.frag
sed $'s/tinted/teint\xe9e/' a.frag >latin1.frag
cp a.frag 'Größe 1.FRAG'
tee a.fs a.fsh a.frag.glsl <a.frag >/dev/null
for file in crlf.frag bom.frag unended.frag latin1.frag 'Größe 1.FRAG' a.fs a.fsh a.frag.glsl; do
    same_code "$file"
done

iconv -t UTF-16 a.frag >wide.frag
: >empty.frag
cp clean.mbs binary.frag
head -c 30 clean.mbs >short.mbs
mkdir folder.frag
expect 1 '^wide.frag: error: .*UTF-16' wide.frag
expect 1 '^empty.frag: error: the file is empty' empty.frag
expect 1 '^binary.frag: error: .*binary' binary.frag
expect 1 '^none.frag: error: cannot read the file: No such' none.frag
expect 1 '^folder.frag: error: cannot read the file: Is a dir' folder.frag
expect 1 '^clean.mbs: error: unknown extension' clean.mbs
expect 1 '^short.mbs: error: ' disasm short.mbs
expect 1 '^a.vert:1:[0-9]+: error: ' stats a.frag --target ir --baseline a.vert
cp a.frag a.glsl
expect 1 'unknown extension' check a.glsl
expect 0 '' check a.glsl --stage frag
cp a.frag plain
expect 0 '^plain.preview.png shows' preview plain --stage frag --size 8x8
expect 2 'would be overwritten' compile a.frag --target mali-400 -o ./a.frag
check cmp a.frag plain

# JSON stays JSON, whatever the path.
cp a.frag $'"\xe9.frag'
expect 0 '^\{"file": "\\"\?.frag", "ok": true\}$' check $'"\xe9.frag' --json

mkdir 'my $lib#'
echo 'const float gain = 0.5;' >'my $lib#/gain.glsl'
(echo '#extension GL_GOOGLE_include_directive : enable' && echo '#include "gain.glsl"' &&
    sed 's/0.5/gain/' a.frag) >including.frag
mkdir gain.glsl
expect 1 '^including.frag:2:.*gain.glsl' check including.frag
expect 0 '' compile including.frag -I 'my $lib#' --target mali-400 -o variant.mbs --depfile a.d
check test "$(cat a.d)" = 'variant.mbs: including.frag my\ $$lib\#/gain.glsl'
check cmp clean.mbs variant.mbs

# A failure leaves the old output, and nothing else.
echo old >kept.mbs
expect 1 '' compile binary.frag --target mali-400 -o kept.mbs
expect 1 'cannot write' compile a.frag --target mali-400 -o kept.mbs --reflect none/a.json
(trap '' XFSZ && ulimit -f 0 && "$SHALE" compile a.frag --target mali-400 -o kept.mbs 2>/dev/null)
check test $? = 1
check test "$(cat kept.mbs*)" = old

# So does a signal that comes in the middle of writing, as this one does.
(ulimit -c 0 && ulimit -f 0 && "$SHALE" compile a.frag --target mali-400 -o kept.mbs; exit) 2>/dev/null
check test "$(kill -l $?)" = XFSZ
check test "$(cat kept.mbs*)" = old

expect 1 'No space left' compile a.frag --target mali-400 -o /dev/full
"$SHALE" compile a.frag --target mali-400 -o /dev/stdout | cat >piped.mbs
check cmp clean.mbs piped.mbs
cp clean.mbs appended.mbs
"$SHALE" compile a.frag --target mali-400 -o /dev/stdout >>appended.mbs
check cmp appended.mbs <(cat clean.mbs clean.mbs)
mkfifo fifo
cat fifo >piped.mbs &
expect 0 '' compile a.frag --target mali-400 -o fifo
wait
check test -p fifo
check cmp clean.mbs piped.mbs
if folder=$(mktemp -d -p /dev/shm); then
    expect 0 '' compile a.vert a.frag --target tgsi -o "$folder/a.tgsi"
    check test -s "$folder/a.vert.tgsi" -a -s "$folder/a.frag.tgsi"
    rm -r "$folder"
fi
ln -s kept.mbs link.mbs
expect 0 '' compile a.frag --target mali-400 -o link.mbs
check test -L link.mbs
check cmp clean.mbs kept.mbs
finish
