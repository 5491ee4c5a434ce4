# The libraries, their headers, and the files that CMake and pkg-config find them by.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/parallax)
get_target_property(library_type parallax TYPE)
string(COMPARE EQUAL ${library_type} STATIC_LIBRARY is_static)

# A static library leaves its dependencies to the program, so there they are not private.
function(parallax_install_pkg_config target description requires dependencies system_libraries)
    get_target_property(name ${target} OUTPUT_NAME)
    if(is_static)
        string(STRIP "${requires} ${dependencies}" requires)
    else()
        set(system_libraries "")
    endif()
    # Relative to the file itself, so that the installed tree may move.
    file(RELATIVE_PATH to_includes ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/parallax.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install(TARGETS parallax parallax_headless parallax_c EXPORT parallax-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT parallax-targets NAMESPACE parallax:: DESTINATION ${package_dir})
if(WIN32)
    set(system_libraries "-lopengl32 -lsynchronization")
else()
    set(system_libraries -ldl)
endif()
parallax_install_pkg_config(parallax "${PROJECT_DESCRIPTION}" "" epoxy "${system_libraries} -pthread")
parallax_install_pkg_config(parallax_headless "An OpenGL context without a window" parallax "" "")
parallax_install_pkg_config(parallax_c "${PROJECT_DESCRIPTION}, from C" "" "" "")

# A set of its own, so that a program which reads no files needs no codecs.
if(TARGET parallax_io)
    install(TARGETS parallax_io EXPORT parallax-io-targets)
    install(EXPORT parallax-io-targets NAMESPACE parallax:: DESTINATION ${package_dir})
    parallax_install_pkg_config(parallax_io "Pictures, flow and disparity in files"
        parallax "libjpeg libpng libtiff-4 OpenEXR libwebp libwebpdemux pugixml yaml-cpp" -pthread)
else()
    set(without_io PATTERN io.hpp EXCLUDE PATTERN clip.hpp EXCLUDE PATTERN calibration.hpp EXCLUDE)
endif()

install(DIRECTORY include/parallax TYPE INCLUDE ${without_io})
install(DIRECTORY docs/ TYPE DOC)
install(FILES tools/examples/disparity.cpp tools/examples/live_flow.cpp tools/examples/shift.c
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
install(FILES CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
if(TARGET parallax_reference)
    get_target_property(written parallax_reference BINARY_DIR)
    install(FILES ${written}/parallax.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${written}/parallax.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME parallax)
    install(FILES ${written}/parallax.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
    # Debian's zsh searches the second below /usr, and the first only below /usr/local.
    foreach(folder site-functions vendor-completions)
        install(FILES ${written}/parallax.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} RENAME _parallax)
    endforeach()
endif()

configure_package_config_file(cmake/parallax-config.cmake.in parallax-config.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(parallax-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/parallax-config.cmake ${PROJECT_BINARY_DIR}/parallax-config-version.cmake
    DESTINATION ${package_dir})

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
foreach(tool parallax_cli parallax_view)
    if(TARGET ${tool})
        if(NOT is_static)
            set_property(TARGET ${tool} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_libraries})
        endif()
        install(TARGETS ${tool})
    endif()
endforeach()
