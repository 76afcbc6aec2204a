# A game's build. It takes an installed shale, or with -DSHALE_GIT=URL, fetches and builds one.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(SHALE_GIT)
  include(FetchContent)
  FetchContent_Declare(shale GIT_REPOSITORY ${SHALE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(shale)
else()
  find_package(shale REQUIRED)
endif()

# Shaders compiled with the game.
shale_add_shaders(sprite TARGET mali-400 LINK SOURCES sprite.vert sprite.frag)
shale_add_shaders(vulkan_shaders TARGET spirv SOURCES sprite.vert sprite.frag)
shale_add_shaders(radeon_shaders TARGET amd:gfx1030 SOURCES sprite.vert sprite.frag)

# Shaders compiled by the game.
add_executable(engine ../engine.c)
target_link_libraries(engine PRIVATE shale::shale)
