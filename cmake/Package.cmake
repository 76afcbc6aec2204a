# What `cmake --install` and `cpack` make. No file names its prefix, so a copy can be moved.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shale)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

set_target_properties(shale PROPERTIES EXPORT_NAME command)
set_target_properties(shale-glslc PROPERTIES EXPORT_NAME glslc)
install(TARGETS shale shale-glslc shale_shared shale_static EXPORT shale-targets)
if(TARGET shale_llvm)
  install(TARGETS shale_llvm LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT amd)
endif()
install(DIRECTORY include/shale TYPE INCLUDE)

install(EXPORT shale-targets NAMESPACE shale:: DESTINATION ${package_folder})
write_basic_package_version_file(shale-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES packaging/shale-config.cmake cmake/ShaleAddShaders.cmake
              ${PROJECT_BINARY_DIR}/shale-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH prefix_from_pkgconfig /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(packaging/shale.pc.in shale.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/shale.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES packaging/shale.1 packaging/shale-glslc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/shale.bash RENAME shale
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The shale project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME shale)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS shale-amd)
set(CPACK_DEBIAN_AMD_PACKAGE_NAME shale-amd)
set(CPACK_DEBIAN_AMD_PACKAGE_DEPENDS "shale (= ${PROJECT_VERSION})")
include(CPack)
