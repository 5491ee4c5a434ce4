find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_folder})

nanobind_add_module(parallax_python STABLE_ABI NB_SUPPRESS_WARNINGS
    src/arrays.cpp src/calibration.cpp src/engine.cpp src/files.cpp src/interpreter.cpp src/module.cpp src/options.cpp)
parallax_target_defaults(parallax_python)
target_link_libraries(parallax_python PRIVATE parallax::headless parallax::io)
# Another module in the process may hold another release of the library.
target_link_options(parallax_python PRIVATE LINKER:--exclude-libs,ALL)

set(package ${CMAKE_CURRENT_BINARY_DIR}/parallax)
set_target_properties(parallax_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
    install(TARGETS parallax_python LIBRARY DESTINATION parallax COMPONENT python)
else()
    # With these links, the package can be imported from the build folder.
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/parallax parallax/*.*)
    file(MAKE_DIRECTORY ${package})
    foreach(file IN LISTS files)
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/parallax/${file} ${package}/${file} SYMBOLIC)
    endforeach()
endif()
