#!/bin/bash
# Each kind of text input gives the same result however an editor has saved it.
. tests/cli/common.sh

# in_all_forms FILE COMMENT ARGUMENT...: COMMENT starts one, or is empty if the format has none.
in_all_forms() {
    local file=$1 comment=$2 extension=${1##*.} form forms
    shift 2
    expect 0 '' "$@" "$file"
    sed 's/ [^ ]*\.'"$extension"'\b//' out >expected

    forms=({crlf,bom,unended}."$extension" "Größe 1.${extension^^}")
    sed 's/$/\r/' "$file" >"${forms[0]}"
    (printf '\xef\xbb\xbf' && cat "$file") >"${forms[1]}"
    head -c -1 "$file" >"${forms[2]}"
    cp "$file" "${forms[3]}"
    if [ -n "$comment" ]; then
        forms+=({utf8,latin1}."$extension")
        sed "\$i $comment café" "$file" >"${forms[4]}"
        iconv -f UTF-8 -t LATIN1 "${forms[4]}" >"${forms[5]}"
    fi
    for form in "${forms[@]}"; do
        expect 0 '' "$@" "$form"
        check cmp expected <(sed "s/ $form\\b//" out)
    done

    for form in UTF-16 UTF-16LE UTF-16BE; do
        iconv -f UTF-8 -t $form "$file" >"wide.$extension"
        expect 1 'UTF-16' "$@" "wide.$extension"
    done
}

cp "$project/tests/scripts/size-on-screen-chooses-the-mipmap.shader_test" a.shader_test
"$SHALE" compile a.frag --target tgsi -o a.tgsi
"$SHALE" compile a.frag --target arb -o a.fp
"$SHALE" compile a.vert --target arb -o a.vp
"$SHALE" opt a.frag --passes normalize >a.ir
"$SHALE" run a.shader_test --target mali-400 --capture a.jsonl >/dev/null

in_all_forms a.frag // compile --target tgsi
in_all_forms a.tgsi '' compile --target tgsi
in_all_forms a.fp '#' compile --target tgsi
in_all_forms a.vp '#' compile --target tgsi
in_all_forms a.ir '#' compile --target tgsi
in_all_forms a.shader_test '#' compile --target tgsi
in_all_forms a.shader_test '#' run --target ir
in_all_forms a.jsonl '' replay
finish
