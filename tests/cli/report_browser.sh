#!/bin/bash
# The pages of `shale report`, in headless Chromium.
. tests/cli/common.sh
if ! command -v chromium >/dev/null; then
    echo "skipped: there is no chromium"
    exit 77
fi

# browse PAGE: runs the script on the standard input at the end of the page. Each of its claims holds.
browse() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --user-data-dir="$work/profile")
    [ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
    cat >claims.js
    {
        cat "$1"
        echo '<script>const verdicts = []; const claim = holds => verdicts.push(holds);'
        cat claims.js
        echo 'document.body.textContent = `verdicts: ${verdicts.join(" ")}.`;</script>'
    } >probe.html
    timeout 200 chromium "${flags[@]}" --dump-dom "file://$work/probe.html" 2>err | grep -o 'verdicts: [tf].*' >out
    check grep -qE "^verdicts:( true){$(grep -c '^claim(' claims.js)}\." out
}

mkdir shaders
cp a.vert a.frag shaders
echo 'void main() { nothing; }' >shaders/wrong.frag
cat >'shaders/b <i>.frag' <<END
// </td></script><script>document.title = "broken"</script> &amp; <b>
varying vec2 uv; /* float */
void main()
{
    float root = sqrt(uv.x);$(printf '\n%.0s' {1..200}; echo ' ')
    gl_FragColor = vec4(exp2(uv.y) * root);
}
END

expect 0 '' report a.vert 'shaders/b <i>.frag' --target mali-400 -o page.html
browse page.html <<'END'
const [source, code] = document.querySelectorAll('#fragment .pane');
const find = (pane, text) => [...pane.querySelectorAll('[data-line]')].find(item => item.textContent.includes(text));
const texts = (parent, selector) => [...parent.querySelectorAll(selector)].map(item => item.textContent).join();
claim(document.title === 'a.vert, shaders/b <i>.frag');
claim(source.querySelector('.text').textContent.endsWith('"broken"</script'.concat('> &amp; <b>')));
claim(texts(source, '.keyword') === 'varying,vec2,void,float,vec4');
claim(source.getBoundingClientRect().right <= code.getBoundingClientRect().left === innerWidth > 900);
find(source, 'sqrt').click();
claim(texts(code, '.chosen').includes('sqrt') && !texts(code, '.chosen').includes('exp2'));
find(code, 'exp2').click();
claim(texts(source, '.chosen').includes('gl_FragColor') && !texts(source, '.chosen').includes('sqrt'));
claim(source.querySelector('.chosen').getBoundingClientRect().top < source.getBoundingClientRect().bottom);
find(source, 'sqrt').dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true}));
claim(texts(code, '.chosen').includes('sqrt'));
claim(document.documentElement.scrollWidth <= innerWidth);
END

expect 1 '' report shaders --target mali-400 -o pages
browse pages/index.html <<'END'
const files = () => [...document.querySelector('tbody').rows].filter(row => !row.hidden).map(row => row.cells[0].textContent).join();
const instructions = document.querySelectorAll('button')[2];
claim(files() === 'wrong.frag,a.frag,a.vert,b <i>.frag');
instructions.click();
claim(files() === 'wrong.frag,a.vert,b <i>.frag,a.frag');
instructions.click();
claim(files() === 'wrong.frag,a.frag,b <i>.frag,a.vert');
const filter = document.querySelector('input');
filter.value = 'VERTEX';
filter.dispatchEvent(new Event('input'));
claim(files() === 'a.vert');
END
finish
