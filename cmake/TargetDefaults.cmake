# The compile option for code that takes long to optimise, and gains nothing by it.
set(parallax_unoptimised $<IF:$<BOOL:${MSVC}>,/Od,-O0>)

function(parallax_warnings target)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        # Designated initialisers leave members to their defaults on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
            -Wno-missing-field-initializers $<$<BOOL:${PARALLAX_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
endfunction()

# The language level, visibility and warnings that every target of this project shares.
function(parallax_target_defaults target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON
        POSITION_INDEPENDENT_CODE ON)
    parallax_warnings(${target})
    if(MSVC)
        target_compile_options(${target} PRIVATE /utf-8 /permissive- /Zc:preprocessor /bigobj)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    elseif(MINGW)
        target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
    endif()
    if(WIN32)
        # Other libraries' headers include windows.h, whose macros min and max break the standard library's.
        target_compile_definitions(${target} PRIVATE NOMINMAX)
    endif()
endfunction()

# For a target of many files, each of which would spend half its time on the standard headers and these others.
function(parallax_precompile target)
    # Under a sanitizer, single files have flags of their own.
    if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
        target_precompile_headers(${target} PRIVATE <algorithm> <array> <chrono> <cmath> <deque> <filesystem>
            <functional> <future> <list> <map> <memory> <optional> <span> <sstream> <variant> <vector> ${ARGN})
    endif()
endfunction()

# Makes `target` one of the public libraries: parallax::NAME to CMake, and libparallax[-NAME] as a file.
function(parallax_public_library target name)
    parallax_target_defaults(${target})
    add_library(parallax::${name} ALIAS ${target})
    string(REPLACE _ - file_name ${target})
    # Options are plain structs that a minor release may extend, so each has a binary interface of its own.
    set_target_properties(${target} PROPERTIES
        DEFINE_SYMBOL PARALLAX_BUILDING_DLL
        EXPORT_NAME ${name}
        OUTPUT_NAME ${file_name}
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
        target_link_options(${target} PRIVATE
            LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map LINKER:--no-undefined)
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
    endif()
endfunction()
