# The language level, visibility and warnings that every target of this project shares.
function(parallax_target_defaults target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON
        POSITION_INDEPENDENT_CODE ON)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        # Designated initialisers leave members to their defaults on purpose.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
            -Wno-missing-field-initializers $<$<BOOL:${PARALLAX_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
endfunction()
