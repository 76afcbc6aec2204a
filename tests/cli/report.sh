#!/bin/bash
# `shale report`, as text. report_browser.sh tries the pages.
. tests/cli/common.sh

cat >'b <i>.frag' <<'END'
// </td></script><script>document.title = "broken"</script> & <b>
varying vec2 uv;
void main()
{
    float root = sqrt(uv.x);
    gl_FragColor = vec4(exp2(uv.y) * root);
}
END
expect 0 '' report a.vert 'b <i>.frag' --target mali-400 -o page.html

check test "$(grep -c '<script' page.html)" = 1
check test "$(grep -cE 'src=|href="[^#]|url\(' page.html)" = 0
check grep -qE 'data-line="1:4".*>5<.*sqrt\(uv.x\)' page.html
check grep -qE 'data-line="1:4" title="line 5">.{0,60} = sqrt ' page.html
check grep -q 'instructions.* of 512$' page.html
check grep -q 'registers.* of 6$' page.html

# Line ends change nothing, and #line does not mislead the links.
sed -i 's/$/\r/' 'b <i>.frag'
expect 0 '' report a.vert 'b <i>.frag' --target mali-400 -o crlf.html
check cmp -s page.html crlf.html
sed -i '1s/.*/#line 900/' 'b <i>.frag'
expect 0 '' report a.vert 'b <i>.frag' --target mali-400 -o renumbered.html
check grep -qE 'data-line="1:4" title="line 5">.{0,60} = sqrt ' renumbered.html

# A target with no code map shows its listing.
expect 0 '' report a.frag --target tgsi -o tgsi.html
check grep -q 'DCL ' tgsi.html
check grep -q 'The picture, tinted' tgsi.html

# A failure leaves the page as it was.
echo 'void main() { nothing; }' >bad.frag
expect 1 'bad.frag:1:' report bad.frag --target mali-400 -o crlf.html
check cmp -s page.html crlf.html
expect 1 'cannot write' report a.frag --target mali-400 -o nowhere/page.html
expect 2 '-o is needed' report a.frag --target mali-400

# A folder goes on after a failure, and its index says why.
mkdir -p shaders/inner empty
cp a.frag bad.frag shaders
cp a.frag 'b <i>.frag' shaders/inner
expect 1 'bad.frag:1:' report shaders --target mali-450 -o pages
check grep -q 'class=bad.*nothing' pages/index.html
check test "$(grep -c 'href=' pages/index.html)" = 3
for link in $(grep -oP 'href="\K[^#]*' pages/index.html); do
    check grep -q 'fragment shader' "pages/$link"
done
expect 1 'holds no shaders' report empty --target mali-400 -o pages
expect 1 'cannot make the folder' report shaders --target mali-400 -o a.frag

# The costs of the lines add up to the instructions, in a shader that spills too.
{
    echo 'uniform sampler2D picture; varying vec2 uv; void main() { vec4 v0 = uv.xyxy;'
    for i in {1..9}; do echo "vec4 v$i = texture2D(picture, v$((i - 1)).xy);"; done
    echo 'gl_FragColor = v9;'
    for i in {8..1}; do echo "gl_FragColor = gl_FragColor.yzwx * v$i + v$i.wzyx;"; done
    echo '}'
} >spill.frag
expect 0 '' report spill.frag --target mali-400 -o spill.html
figure() { grep -oP "<b>\K[0-9]+(?=</b> $1)" spill.html; }
check test "$(figure spills)" -gt 0
check test "$(grep -c '>spill<' spill.html) $(grep -c '>fill<' spill.html)" = "$(figure spills) $(figure fills)"
total=$(grep -oP 'cost">\K[0-9.]+(?=.*class=text)' spill.html | awk '{ sum += $1 } END { printf "%.0f", sum }')
check test "$total" = "$(figure instructions)"
finish
