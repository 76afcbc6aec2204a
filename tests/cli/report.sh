#!/bin/bash
# `shale report`. With "browser", the page is also tried in headless Chromium.
source "$(dirname "$0")/common.sh"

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

if [ "${1:-}" = browser ]; then
    command -v chromium >/dev/null || { echo "skipped: there is no chromium"; exit 77; }
    cat page.html - >probe.html <<'END'
<script>
const stage = document.querySelectorAll('section')[1];
const [source, code] = stage.querySelectorAll('.pane');
const find = (pane, text) =>
    [...pane.querySelectorAll('[data-line]')].find(item => item.textContent.includes(text));
const chosen = pane => [...pane.querySelectorAll('.chosen')].map(item => item.textContent).join();
const results = [document.title.includes('<i>'), source.textContent.includes('</script> & <b>')];
find(source, 'sqrt').click();
results.push(chosen(code).includes('sqrt'), !chosen(code).includes('exp2'));
find(code, 'exp2').click();
results.push(chosen(source).includes('gl_FragColor'), !chosen(source).includes('sqrt'));
document.body.textContent = 'results ' + results.join(' ');
</script>
END
    timeout 100 chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
        --user-data-dir="$work/profile" --dump-dom "file://$work/probe.html" >out 2>err
    check grep -q 'results true true true true true true' out
    finish
    exit
fi

check test "$(grep -c '<script' page.html)" = 1
check test "$(grep -cE 'src=|href=|url\(' page.html)" = 0
check grep -qE 'data-line="1:4".*>5<.*sqrt\(uv.x\)' page.html
check grep -qE 'data-line="1:4" title="line 5">.{0,60} = sqrt ' page.html
check grep -q ' of 512 instructions' page.html
check grep -q ' of 6 registers' page.html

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
for link in $(grep -oP 'href="\K[^"]*' pages/index.html); do
    check grep -q 'fragment shader' "pages/$link"
done
expect 1 'holds no shaders' report empty --target mali-400 -o pages
expect 2 'only input' report shaders a.frag --target mali-400 -o pages
finish
