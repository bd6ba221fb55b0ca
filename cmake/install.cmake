# `cmake --install` gives the CLI, and a package in which find_package(pleat) finds pleat::pleat.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pleat)

set_target_properties(pleat-core PROPERTIES EXPORT_NAME pleat)
install(TARGETS pleat-core EXPORT pleat-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS pleat-cli)
install(DIRECTORY core/include/ TYPE INCLUDE)
install(EXPORT pleat-targets NAMESPACE pleat:: DESTINATION ${package_folder})
write_basic_package_version_file(pleat-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/pleat-config.cmake ${PROJECT_BINARY_DIR}/pleat-config-version.cmake
        DESTINATION ${package_folder})
