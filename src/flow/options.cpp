// The presets of flow, and a row for each of its options.
#include "core/fail.hpp"
#include "imaging/pyramid.hpp"
#include "options/schema.hpp"

namespace parallax {
namespace flow_rows {
namespace {

using namespace schema;
using Domain = OptionDomain;
using O = FlowOptions;

template <class Value>
Row<O> row(const char* key, const char* help, Domain domain, Value O::*member) {
    return row_for<O, Value>({key, help, std::move(domain)}, [=](O& options) { return &(options.*member); });
}

Row<O> max_motion_row() {
    Row<O> motion = row("max-motion", "Largest motion to look for", Domain::reals(0, 16384, {{"auto", 0}}),
                        &O::max_motion);
    motion.get = [](const O& options) { return options.max_motion == O::automatic ? 0 : options.max_motion; };
    return motion;
}

Schema<O> make_schema() {
    constexpr int max_level = imaging::Pyramid::max_level;
    const char* checking = "flow with a checked level";
    const auto is_checked = [](const O& options) { return options.finest_checked_level != O::never; };
    const char* refining = "flow with refinement iterations";
    const auto is_refined = [](const O& options) { return options.refinement_iterations > 0; };
    const Domain weights = Domain::reals(0, 1000);

    Schema<O> schema;
    schema.group = "Start from";
    schema.add(preset_row<O>([](O& options, Preset preset) { options = O(preset); },
                             {"fast", "balanced", "best", "precise"}));
    schema.group = "Flow";
    schema.add(row("finest-level",
                   "Last pyramid level estimated, at 1/2^N of the resolution (lower for tiny images)",
                   Domain::integers(0, 8), &O::finest_level));
    schema.add(
        row("coarsest-level", "First pyramid level estimated",
            Domain::integers(0, max_level, {{"auto", O::automatic}}), &O::coarsest_level)
            .limited("it is at least the finest level", [](const O& o) { return at_least(o.finest_level); }));
    schema.add(row("finest-checked-level", "Last level with a forward-backward check",
                   Domain::integers(0, max_level, {{"never", O::never}}), &O::finest_checked_level));
    schema.add(max_motion_row().in("pixels").called("the largest motion"));
    schema.add(row("patch-size", "Side of a patch, which the finest level halves", Domain::integers(4, 16),
                   &O::patch_size)
                   .in("pixels"));
    schema.add(
        row("patch-stride", "Distance between patches", Domain::integers(2, 16), &O::patch_stride)
            .in("pixels")
            .limited("it is at most the patch size", [](const O& o) { return at_most(o.patch_size); }));
    schema.add(row("search-iterations", "Gauss-Newton steps for each patch and level",
                   Domain::integers(0, 64), &O::search_iterations));
    schema.add(row("propagation-rounds", "Rounds in which patches try their neighbours' motion",
                   Domain::integers(0, 4), &O::propagation_rounds));
    schema.add(row("random-trials", "Random motions that a patch tries in each pass", Domain::integers(0, 32),
                   &O::random_trials));
    schema.add(
        row("fill-rounds", "Repeats of propagation, check and fill", Domain::integers(1, 8), &O::fill_rounds)
            .only_for(checking, is_checked));
    schema.add(row("fill-samples", "Neighbours that an untrusted patch is filled from",
                   Domain::integers(8, 256), &O::fill_samples)
                   .only_for(checking, is_checked));
    schema.add(row("refinement-iterations", "Rounds of variational refinement", Domain::integers(0, 64),
                   &O::refinement_iterations));
    schema.add(row("intensity-weight", "Weight of brightness constancy", weights, &O::intensity_weight)
                   .only_for(refining, is_refined));
    schema.add(row("gradient-weight", "Weight of gradient constancy", weights, &O::gradient_weight)
                   .only_for(refining, is_refined));
    schema.add(row("smoothness-weight", "Weight of the smoothness term", weights, &O::smoothness_weight)
                   .only_for(refining, is_refined));
    schema.add(row("learned", "Refine the flow with the embedded network", off_or_on(), &O::learned));
    schema.add(row("precise", "Refine smooth motion to a hundredth of a pixel", off_or_on(), &O::precise));
    return schema;
}

} // namespace
} // namespace flow_rows

template <>
const schema::Schema<FlowOptions>& schema::schema_of() {
    static const schema::Schema<FlowOptions> all = flow_rows::make_schema();
    return all;
}

FlowOptions::FlowOptions(Preset preset) {
    switch (preset) {
    case Preset::fast:
        finest_level = 1;
        finest_checked_level = 2;
        search_iterations = 7;
        propagation_rounds = 0;
        random_trials = 0;
        refinement_iterations = 2;
        return;
    case Preset::balanced:
        return;
    case Preset::best:
        random_trials = 3;
        fill_samples = 128;
        learned = true;
        return;
    case Preset::precise:
        precise = true;
        return;
    }
    refuse("there is no preset with the number ", static_cast<int>(preset));
}

void FlowOptions::validate() const {
    schema::validate(*this);
}

} // namespace parallax
