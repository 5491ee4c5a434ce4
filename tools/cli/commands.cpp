#include "cli/command.hpp"

namespace parallax::tools {

std::vector<Command> all_commands() {
    return {flow_command(),        stereo_command(),     refine_command(),       rectify_command(),
            interpolate_command(), warp_command(),       track_command(),        eval_command(),
            convert_command(),     bench_flow_command(), bench_stereo_command(), info_command()};
}

} // namespace parallax::tools
