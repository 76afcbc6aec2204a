#!/bin/bash
# The same bytes come from gcc, from clang on 8 threads under ThreadSanitizer, in a locale with a
# decimal comma, and on 32-bit ARM. For AMD, gcc's build and clang's hand LLVM the same text.
# Run it from the project's root, after `make test`.
#   same_bytes.sh OPTIMISED_BUILD
set -euo pipefail
optimized=$(realpath "$1")
native=build-checked/tests/portability/digest
work=build-portability
mkdir -p $work/locales $work/random

# build NAME COMPILER FLAGS
build() {
    cmake -S . -B "$work/$1" -DCMAKE_BUILD_TYPE=None -DSHALE_TESTS=ON -DSHALE_WERROR=ON \
        -DCMAKE_C_COMPILER="$2" -DCMAKE_C_FLAGS="$3" -DLLVM_CONFIG=OFF --log-level=WARNING > /dev/null
    cmake --build "$work/$1" -j "$(nproc)" --target digest > "$work/$1.log" 2>&1 ||
        { grep -v '^\[' "$work/$1.log"; exit 1; }
}

# compare TITLE COMMAND...
compare() {
    local title=$1
    shift
    "$@" "${inputs[@]}" | diff $work/expected -
    echo "the same: $title"
}

for seed in $(seq 8); do
    build-checked/tests/random/random_programs --first "$seed" --print > "$work/random/$seed.shader_test"
done
inputs=(examples/*.shader_test tests/scripts/*.shader_test tests/scripts/*/*.shader_test
    tests/spirv/shaders/* tests/portability/*.frag "$work"/random/*)
LC_ALL=C $native 1 "${inputs[@]}" > $work/expected
echo "$(grep -c ' ok ' $work/expected) outputs and $(grep -c ' refused ' $work/expected) refusals"

# Turkish also has its own rules for the case of the letter i.
localedef -i tr_TR -f UTF-8 $work/locales/tr_TR.UTF-8
compare "a Turkish locale" env LOCPATH=$work/locales LC_ALL=tr_TR.UTF-8 $native 1

cc -Isrc -Iinclude tests/portability/digest.c -o $work/optimized -L"$optimized" -Wl,-rpath,"$optimized" \
    -lshale -pthread
compare "the optimised library" env LC_ALL=C $work/optimized 1

# Inlining changes the size of frames.
tests/portability/stack.sh $work/optimized
echo "the stack is enough for the optimised library"

build clang clang "-O1 -g1 -DNDEBUG -fsanitize=thread"
compare "clang, 8 threads" env LC_ALL=C setarch -R $work/clang/tests/portability/digest 8

# Both use gcc's module. ThreadSanitizer cannot see the locks inside LLVM.
if [ -f build-checked/libshale_llvm.so ]; then
    export LD_LIBRARY_PATH=$PWD/build-checked TSAN_OPTIONS=ignore_noninstrumented_modules=1
    $native --amd 1 "${inputs[@]}" > $work/expected_amd
    setarch -R $work/clang/tests/portability/digest --amd 1 "${inputs[@]}" | diff $work/expected_amd -
    setarch -R tests/portability/amd_threads.sh $work/clang/tests/portability/digest > /dev/null
    unset LD_LIBRARY_PATH TSAN_OPTIONS
    echo "the same: clang for AMD, also on 8 threads"
fi

build arm arm-linux-gnueabihf-gcc "-O0 -DNDEBUG -static"
compare "32-bit ARM" env LC_ALL=C qemu-arm $work/arm/tests/portability/digest 1
