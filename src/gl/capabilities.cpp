#include "gl/capabilities.hpp"

#include "core/fail.hpp"
#include "gl/workarounds.hpp"

#include <algorithm>
#include <cstdlib>

namespace parallax::gl {
namespace {

// GL_KHR_shader_subgroup is newer than some distributions' libepoxy.
constexpr GLenum subgroup_size = 0x9532;
constexpr GLenum subgroup_stages = 0x9533;
constexpr GLenum subgroup_features = 0x9534;

// The only width that the fast paths have been tested with.
constexpr int fast_path_subgroup_size = 32;

// What the passes that hold a whole row have room for.
constexpr int largest_side = 32768;

SubgroupReport query_subgroups(std::string_view vendor) {
    SubgroupReport report{.vendor = vendor};
    if (epoxy_has_gl_extension("GL_KHR_shader_subgroup") &&
        (get_integer(subgroup_stages) & GL_COMPUTE_SHADER_BIT) != 0) {
        report.size = get_integer(subgroup_size);
        report.features = get_integer(subgroup_features);
    }
    if (epoxy_has_gl_extension("GL_NV_shader_thread_group"))
        report.warp_size = get_integer(GL_WARP_SIZE_NV);
    return report;
}

bool environment_wants_core() {
    const char* setting = std::getenv("PARALLAX_CORE_ONLY");
    const std::string_view text = setting ? setting : "";
    if (!text.empty() && text != "0" && text != "1")
        refuse("PARALLAX_CORE_ONLY must be 0 or 1, not ", text);
    return text == "1";
}

} // namespace

// GL_SUBGROUP_SIZE_KHR is only an upper bound in practice: Mesa reports 32 for Intel, and then compiles each
// shader 8, 16 or 32 wide, so no probe shader can tell either. Only NVIDIA's warps have one width. The vendor
// alone would not do, since Mesa can be set to give any.
int usable_subgroup_size(const SubgroupReport& report) {
    constexpr GLint needed = SubgroupReport::basic_vote_arithmetic_ballot_and_shuffles;
    const bool width_is_fixed = report.vendor == "NVIDIA Corporation" && report.warp_size == report.size;
    const bool usable =
        width_is_fixed && report.size == fast_path_subgroup_size && (report.features & needed) == needed;
    return usable ? report.size : 0;
}

void require_context() {
    if (!workaround::context_is_current())
        fail(Error::Kind::context, "no OpenGL context is current on this thread");
}

void require_usable_context() {
    require_context();
    if (get_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) && !get_integer(GL_TRANSFORM_FEEDBACK_PAUSED))
        fail(Error::Kind::context, "transform feedback is active; pause or end it before calling parallax");
}

Capabilities query_capabilities(const DeviceOptions& options) {
    require_context();
    Capabilities result;
    result.vendor = get_string(GL_VENDOR);
    result.renderer = get_string(GL_RENDERER);
    result.version = get_string(GL_VERSION);
    result.software = is_software_renderer(result.renderer);
    result.few_registers = result.vendor.starts_with("Intel");
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < 45)
        fail(Error::Kind::context, "parallax needs OpenGL 4.5, but the current context is ", result.version);

    if (options.core_only || environment_wants_core()) {
        result.max_texture_size = 16384;
        result.max_shared_memory_bytes = std::size_t{32} << 10;
        result.max_storage_block_bytes = std::size_t{128} << 20;
        return result;
    }
    GLint64 storage_block_bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &storage_block_bytes);
    result.max_storage_block_bytes = storage_block_bytes;
    result.max_texture_size = std::min(get_integer(GL_MAX_TEXTURE_SIZE), largest_side);
    result.max_shared_memory_bytes = get_integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
    result.subgroup_size = usable_subgroup_size(query_subgroups(result.vendor));
    result.packed_halves = epoxy_has_gl_extension("GL_NV_gpu_shader5");
    result.tells_free_memory = !result.software && epoxy_has_gl_extension("GL_NVX_gpu_memory_info");
    return result;
}

std::optional<std::size_t> free_memory_bytes(const Capabilities& capabilities) {
    if (!capabilities.tells_free_memory)
        return std::nullopt;
    const GLint kibibytes = get_integer(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX);
    return kibibytes > 0 ? std::optional(static_cast<std::size_t>(kibibytes) << 10) : std::nullopt;
}

} // namespace parallax::gl
