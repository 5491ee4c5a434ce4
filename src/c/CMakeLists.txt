# Always shared, since other languages load it, and with a soname that outlasts the C++ libraries' own.
add_library(parallax_c SHARED calls.cpp engine.cpp options.cpp textures.cpp)
add_library(parallax::c ALIAS parallax_c)
parallax_target_defaults(parallax_c)
set_target_properties(parallax_c PROPERTIES
    DEFINE_SYMBOL PARALLAX_BUILDING_C_DLL
    EXPORT_NAME c
    OUTPUT_NAME parallax-c
    VERSION 1.${PROJECT_VERSION}
    SOVERSION 1
    INSTALL_RPATH $ORIGIN
    INTERFACE_COMPILE_FEATURES "")
target_include_directories(parallax_c
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(parallax_c PRIVATE parallax)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_link_options(parallax_c PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
endif()
