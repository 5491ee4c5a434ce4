// Skipping a test whose precondition is missing, which Catch2 2 has no way to say.
#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

namespace parallax::test {

/// Ends the program with the status that ctest shows as skipped. So give the case a hidden tag, and a ctest
/// entry of its own with parallax_add_skippable_test.
inline void skip_unless(bool precondition, std::string_view otherwise) {
    if (precondition)
        return;
    std::cout << "Skipped: " << otherwise << std::endl;
    std::_Exit(77);
}

} // namespace parallax::test
