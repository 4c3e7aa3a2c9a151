# The install rules. The package files find the rest from their own place, so the prefix can move.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(libdir "${CMAKE_INSTALL_LIBDIR}")
install(FILES include/surefoot.h TYPE INCLUDE)
install(FILES "${built}/${static_library}" DESTINATION "${libdir}")
if(soname)
    set(links "${PROJECT_BINARY_DIR}/libsurefoot_capi.so" "${PROJECT_BINARY_DIR}/${soname}")
    set(shared_library "libsurefoot_capi.so.${PROJECT_VERSION}")
    foreach(link IN LISTS links)
        file(CREATE_LINK "${shared_library}" "${link}" SYMBOLIC)
    endforeach()
    install(PROGRAMS "${built}/libsurefoot_capi.so" DESTINATION "${libdir}" RENAME "${shared_library}")
    install(FILES ${links} DESTINATION "${libdir}")
endif()

set(package "${PROJECT_BINARY_DIR}/surefoot-config")
configure_package_config_file(cmake/surefoot-config.cmake.in "${package}.cmake"
    INSTALL_DESTINATION "${libdir}/cmake/surefoot"
    PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file("${package}-version.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${package}.cmake" "${package}-version.cmake" DESTINATION "${libdir}/cmake/surefoot")

file(RELATIVE_PATH pc_to_include
    "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN system_libraries " -l" pc_libraries)
configure_file(cmake/surefoot.pc.in surefoot.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/surefoot.pc" DESTINATION "${libdir}/pkgconfig")
