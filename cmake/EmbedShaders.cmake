# Compiles every file under a folder into a target as text. The build runs this same file as a script.
if(CMAKE_SCRIPT_MODE_FILE)
    file(GLOB_RECURSE paths RELATIVE ${FOLDER} ${FOLDER}/*)
    set(entries "")
    foreach(path IN LISTS paths)
        file(READ ${FOLDER}/${path} text)
        string(LENGTH "${text}" bytes)
        if(bytes GREATER 16380)
            message(FATAL_ERROR "${path} is longer than the 16380 bytes that MSVC allows a string; move a part to a .glsl")
        endif()
        string(APPEND entries "    {\"${path}\", R\"glsl(${text})glsl\"},\n")
    endforeach()
    file(WRITE ${OUTPUT} "#include \"gpu/shader_source.hpp\"\n
std::span<const parallax::gpu::ShaderFile> parallax::gpu::embedded_shaders() {
    static constexpr ShaderFile files[] = {\n${entries}    };
    return files;\n}\n")
    return()
endif()

function(parallax_embed_shaders target folder)
    file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${folder}/*)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_shaders.cpp)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${shaders} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Embedding shaders"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
