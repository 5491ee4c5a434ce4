# Compiles the network's weights into a target as bytes. The build runs this same file as a script.
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ ${INPUT} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    file(WRITE ${OUTPUT} "#include \"learned/weights_file.hpp\"\n
std::span<const std::byte> parallax::learned::embedded_weights() {
    static const unsigned char bytes[] = {${bytes}};
    return std::as_bytes(std::span(bytes));\n}\n")
    return()
endif()

function(parallax_embed_weights target file)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_weights.cpp)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Embedding weights"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
