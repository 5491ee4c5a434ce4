# Compiles a network's weights into a target as bytes: flow.weights becomes flow_weights().
# The build runs this same file as a script.
if(CMAKE_SCRIPT_MODE_FILE)
    get_filename_component(task ${INPUT} NAME_WE)
    file(READ ${INPUT} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    file(WRITE ${OUTPUT} "#include \"learned/weights_file.hpp\"\n
std::span<const std::byte> parallax::learned::${task}_weights() {
    static const unsigned char bytes[] = {${bytes}};
    return std::as_bytes(std::span(bytes));\n}\n")
    return()
endif()

function(parallax_embed_weights target file)
    get_filename_component(task ${file} NAME_WE)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${task}_weights.cpp)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Embedding the weights for ${task}"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
