# Boils the JSON grammars of spirv-headers down to what the disassembler needs, as the bytes of a
# C initialiser. See src/target/spirv/grammar.c for the form.
find_path(SPIRV_GRAMMAR_DIR spirv.core.grammar.json PATH_SUFFIXES spirv/unified1 REQUIRED)

function(shale_spirv_grammar json output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${SPIRV_GRAMMAR_DIR}/${json})
  file(READ ${SPIRV_GRAMMAR_DIR}/${json} text)
  set(keys "opname|opcode|category|kind|quantifier|enumerant|value")
  string(REGEX MATCHALL "\"(${keys})\" *: *\"?[A-Za-z0-9_?*]+" words "${text}")
  string(REGEX REPLACE "[\" ]" "" words "${words};")
  foreach(pair opname=o opcode=v category=c kind=k quantifier=q enumerant=e value=v)
    string(REPLACE "=" ";" pair ${pair})
    list(GET pair 0 key)
    list(GET pair 1 letter)
    string(REPLACE "${key}:" "${letter}" words "${words}")
  endforeach()
  string(HEX "${words}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(REPLACE "0x3b," "0,\n" bytes "${bytes}")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/target/spirv/${output} CONTENT "${bytes}")
endfunction()

shale_spirv_grammar(spirv.core.grammar.json core_grammar.inc)
shale_spirv_grammar(extinst.glsl.std.450.grammar.json glsl_grammar.inc)
set_property(SOURCE src/target/spirv/grammar.c PROPERTY INCLUDE_DIRECTORIES
  ${PROJECT_BINARY_DIR}/generated)
