// test_random [FIRST_SEED COUNT]: random combinations of size, format, method and options.
#include "stress/cases.hpp"

#include <iostream>
#include <string>

int main(int argc, char** argv) {
    using namespace parallax::test;
    if (argc != 1 && argc != 3) {
        std::cerr << "Usage: test_random [FIRST_SEED COUNT]\n";
        return 2;
    }
    const int first = argc == 3 ? std::stoi(argv[1]) : 0;
    const int count = argc == 3 ? std::stoi(argv[2]) : 8;
    int results = 0;
    int refusals = 0;
    for (int seed = first; seed < first + count; ++seed) {
        try {
            ++(run_case(seed) == Outcome::result ? results : refusals);
        } catch (const std::exception& error) {
            std::cout << "FAILED (replay: test_random " << seed << " 1): " << error.what() << '\n';
        }
    }
    const int failures = count - results - refusals;
    std::cout << results << " results, " << refusals << " refusals, " << failures << " failures\n";

    // About a quarter are refused. Fewer than this many cases say nothing about shares.
    constexpr int telling_count = 20;
    const bool lopsided = count >= telling_count && (2 * results < count || 20 * refusals < count);
    if (lopsided)
        std::cout << "FAILED: half must give a result, and a twentieth a refusal\n";
    return failures > 0 || lopsided ? 1 : 0;
}
