#!/bin/bash
# Uses shale as others get it: installed, from its Debian packages, and fetched with git.
#
#     tests/package/install.sh BUILD_FOLDER
build=$(realpath "$1")
. tests/cli/common.sh

quietly() {
    "$@" >out 2>err
}

global_symbols() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | LC_ALL=C sort
}

compiles_for_both_chips() {
    SHALE=$1
    expect 0 '^fragment: ' a.vert a.frag
    expect 0 's_endpgm' compile --target amd:polaris10 -S a.vert a.frag
}

# build_game FOLDER FLAG...: builds a copy of the example project, and runs its engine.
build_game() {
    local folder=$1
    shift
    cp -r "$project/examples" "$folder"
    check quietly cmake -S "$folder/cmake-project" -B "$folder/build" "$@"
    check quietly cmake --build "$folder/build" -j "$(nproc)"
    check test "$(head -c 4 "$folder/build/sprite.mbs")" = MBS1
    check spirv-val "$folder/build/sprite.frag.spv"
    check test "$(head -c 4 "$folder/build/sprite.frag.elf" | tail -c 3)" = ELF
    check quietly "$folder/build/engine" spirv
    check quietly "$folder/build/engine" amd:gfx1030
}

# An installed copy still works after it is moved.
check quietly cmake --install "$build" --prefix "$work/first place" --strip
mv "first place" prefix
compiles_for_both_chips "$work/prefix/bin/shale"

library=$(echo prefix/lib*/libshale.so.0)
check diff <(global_symbols -D "$library") "$project/tests/package/symbols.txt"
check diff <(global_symbols prefix/lib*/libshale.a) "$project/tests/package/symbols.txt"
check test -z "$(readelf -d "$library" | grep NEEDED | grep -vE 'lib[cm]\.so|ld-linux')"
check test "$(stat -L -c %s "$library")" -le $((1536 * 1024))

export PKG_CONFIG_PATH=$work/$(dirname "$library")/pkgconfig
check cc "$project/examples/mali_driver.c" $(pkg-config --cflags --libs shale) -o driver
check quietly env LD_LIBRARY_PATH="$(dirname "$library")" ./driver
check c++ -x c++ "$project/examples/engine.c" -x none -static $(pkg-config --static --cflags --libs shale) -o engine
check quietly ./engine spirv

build_game installed -DCMAKE_PREFIX_PATH="$work/prefix"
cp installed/build/sprite.mbs before.mbs
sed -i 's/color.a);/1.0);/' installed/cmake-project/tint.glsl
check quietly cmake --build installed/build
check test -n "$(cmp before.mbs installed/build/sprite.mbs)"

check quietly cpack --config "$build/CPackConfig.cmake" -B packages
check dpkg-deb -x packages/shale_*.deb unpacked
check test -z "$(dpkg-deb -f packages/shale_*.deb Depends | grep llvm)"
SHALE=$work/unpacked/usr/bin/shale
expect 1 'shale-amd' compile --target amd:polaris10 -S a.vert a.frag
check dpkg-deb -x packages/shale-amd_*.deb unpacked
compiles_for_both_chips "$SHALE"

git init -q -b main repository
git -C "$project" ls-files -z | (cd "$project" && xargs -0 cp --parents -t "$work/repository")
git -C repository add -A
git -C repository -c user.name=test -c user.email=test@localhost commit -q -m 'A copy'
build_game fetched -DSHALE_GIT="file://$work/repository"
finish
