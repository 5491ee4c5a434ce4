#include "gpu/shader_source.hpp"

#include "core/fail.hpp"

#include <algorithm>

namespace parallax::gpu {
namespace {

void append_file(ShaderSource& source, int& file_count, std::string_view path,
                 std::span<const ShaderFile> files) {
    const auto file = std::find_if(files.begin(), files.end(), [&](auto& f) { return f.path == path; });
    if (file == files.end())
        fail(Error::Kind::internal, "no shader is called ", path);
    const int number = ++file_count;
    source.legend += concat(number > 1 ? ", " : "", number, " = ", path);
    source.text += concat("#line 1 ", number, '\n');

    constexpr std::string_view directive = "#include \"";
    std::istringstream lines{std::string(file->text)};
    int next_line = 2;
    for (std::string line; std::getline(lines, line); ++next_line) {
        if (line.starts_with(directive)) {
            const std::size_t length = line.find('"', directive.size()) - directive.size();
            append_file(source, file_count, line.substr(directive.size(), length), files);
            line = concat("#line ", next_line, ' ', number);
        }
        source.text += line + '\n';
    }
}

} // namespace

ShaderSource expand_shader(std::string_view path, std::span<const Define> defines,
                           const gl::Capabilities& capabilities, std::span<const ShaderFile> files) {
    ShaderSource source{"#version 450 core\n"};
    const auto define = [&](const Define& macro) {
        source.text += concat("#define ", macro.name.text, ' ', macro.value, '\n');
    };
    define({"HAS_SUBGROUPS", capabilities.subgroup_size > 0});
    define({"HAS_PACKED_HALVES", capabilities.packed_halves});
    if (capabilities.few_registers)
        define({"FEW_REGISTERS", 1});
    std::for_each(defines.begin(), defines.end(), define);

    int file_count = 0;
    append_file(source, file_count, "prelude.glsl", files);
    append_file(source, file_count, path, files);
    return source;
}

} // namespace parallax::gpu
