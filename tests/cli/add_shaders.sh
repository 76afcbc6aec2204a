#!/bin/bash
# shale_add_shaders() names just the files that the command writes, or says why it cannot.
. tests/cli/common.sh
skip_without_amd

# configure ARGUMENTS: a project with that one call.
configure() {
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(game NONE)
add_executable(shale::command IMPORTED)
set_target_properties(shale::command PROPERTIES IMPORTED_LOCATION "$SHALE")
include("$project/cmake/ShaleAddShaders.cmake")
shale_add_shaders(shaders $1)
file(WRITE outputs "\${shaders_OUTPUTS}")
END
    rm -rf build
    cmake -S . -B build >out 2>err
}

# makes ARGUMENTS FILE...
makes() {
    check configure "$1"
    shift
    check cmake --build build >out
    check test "$(sed "s,$PWD/build/,,g" outputs | tr ';' ' ')" = "$*"
    for file; do
        check test -s "build/$file"
    done
}

refuses() {
    configure "$1"
    check test $? != 0
    check grep -q "$2" err
}

cat >a.geom <<'END'
#version 450
layout(points) in;
layout(points, max_vertices = 1) out;
void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }
END
mkdir other
cp a.frag other

makes 'TARGET spirv SOURCES a.vert a.frag OUTPUT_DIRECTORY spv' spv/a.vert.spv spv/a.frag.spv
makes 'TARGET mali-400 LINK SOURCES a.vert a.frag' shaders.mbs
makes 'TARGET amd:polaris10 SOURCES a.vert a.geom' a.vert.elf a.geom.geom.elf a.geom.copy.elf
refuses 'TARGET spirv SOURCES a.frag other/a.frag' 'two sources would both make'
refuses 'TARGET amd:polaris10 LINK SOURCES a.vert a.frag' 'LINK needs a target'
finish
