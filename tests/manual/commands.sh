#!/bin/bash
# Runs each block of the manual that is marked `sh`, and follows each link.
. tests/cli/common.sh
cp -r "$project/examples" .
mkdir build
ln -s "$SHALE" "$SHALE-glslc" build
PATH=$work/build:$PATH

for page in "$project/README.md" "$project"/docs/*.md; do
    awk '/^```/ { on = $0 == "```sh"; next } on' "$page" >commands
    [ ! -s commands ] || check bash -c 'bash -ex commands >out 2>err'
    for link in $(grep -oE '\]\([^)#:]+[)#]' "$page" | sed 's/^..//; s/.$//'); do
        check test -e "$(dirname "$page")/$link"
    done
done
finish
