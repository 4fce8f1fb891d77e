# What `cmake --install` and `cpack` deliver. Every path in it is relative, so the result can be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shrom)
install(TARGETS shrom EXPORT shrom INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT shrom NAMESPACE shrom:: FILE shrom-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/shrom-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/shrom-config.cmake ${PROJECT_BINARY_DIR}/shrom-config-version.cmake DESTINATION ${package_folder})

# The pkg-config file NAME.pc, which needs the packages REQUIRES.
function(shrom_install_pkg_config name requires)
  file(RELATIVE_PATH include_folder ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/shrom.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
shrom_install_pkg_config(shrom eigen3)
shrom_install_pkg_config(shrom-c "")

if(SHROM_BUILD_APPS)
  file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(shrom_command PROPERTIES INSTALL_RPATH
                                                 $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${library_folder})
  install(TARGETS shrom_command)
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY docs/ TYPE DOC)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME shrom-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
