# Turns the style and the script of `shale report` into the bytes of C strings.
set(report_dir ${PROJECT_SOURCE_DIR}/src/cli/report)
foreach(name page.css page.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${report_dir}/${name})
  file(READ ${report_dir}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}00")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/cli/report/${name}.inc CONTENT "${bytes}\n")
endforeach()
set_property(SOURCE ${report_dir}/html.c PROPERTY INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
