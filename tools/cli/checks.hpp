// What `info --check` runs: each of the engine's jobs, against a known answer.
#pragma once

#include <parallax/engine.hpp>

#include <functional>
#include <string>
#include <vector>

namespace parallax::tools {

struct Check {
    std::string name;
    /// Runs the job, and returns its mean error. That is infinite or NaN if an answer is missing.
    std::function<double(const Engine&)> measure;
    /// The largest error that passes.
    double bound = 0;
    std::string unit = "px";
};

std::vector<Check> all_checks();

struct Verdict {
    double error = unknown;
    /// Empty if the check passed.
    std::string fault;
};

/// Runs the check twice, since a race seldom gives the same error again. An Error becomes the fault.
Verdict judge(const Check& check, const Engine& engine);

} // namespace parallax::tools
