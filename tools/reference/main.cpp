// Writes the reference, the man page and the completions into the current folder.
#include "reference/reference.hpp"

#include <fstream>
#include <iostream>

int main() {
    using namespace parallax::tools;
    const std::vector<Command> commands = all_commands();
    for (const auto& [name, text] : {std::pair{"reference.md", markdown_page(commands)},
                                     {"parallax.1", man_page(commands)},
                                     {"parallax.bash", bash_completion(commands)},
                                     {"parallax.zsh", zsh_completion(commands)},
                                     {"parallax.fish", fish_completion(commands)}}) {
        if (!(std::ofstream(name, std::ios::binary) << text << std::flush)) {
            std::cerr << "parallax-reference: cannot write " << name << '\n';
            return 1;
        }
    }
    return 0;
}
