#include "c/calls.hpp"

#include <parallax/options.hpp>

#include <algorithm>

struct parallax_options {
    /// Which also tells the task.
    const std::vector<parallax::OptionInfo>& schema;
    parallax::Settings settings;
};

namespace parallax::c {
namespace {

const char* task_of(const parallax_options& options) {
    return &options.schema == &option_schema<FlowOptions>() ? "flow" : "stereo";
}

void set(parallax_options& options, const std::string& key, const char* value) {
    const auto row = std::ranges::find(options.schema, key, &OptionInfo::key);
    if (row == options.schema.end())
        refuse_option(key, "is no option of ", task_of(options));
    if (value) {
        row->domain.parse(key, value); // Refuses a bad one.
        options.settings[key] = value;
    } else {
        options.settings.erase(key);
    }
}

} // namespace

template <class Options>
Options options_of(const parallax_options* options) {
    if (options && &options->schema != &option_schema<Options>())
        refuse("these are options of ", task_of(*options), ", which this call does not take");
    return make_options<Options>(options ? options->settings : Settings());
}

template FlowOptions options_of(const parallax_options*);
template StereoOptions options_of(const parallax_options*);

} // namespace parallax::c

using namespace parallax;

parallax_status parallax_flow_options_create(parallax_options** options) {
    return c::create(options, [] { return new parallax_options{option_schema<FlowOptions>()}; });
}

parallax_status parallax_stereo_options_create(parallax_options** options) {
    return c::create(options, [] { return new parallax_options{option_schema<StereoOptions>()}; });
}

void parallax_options_destroy(parallax_options* options) {
    delete options;
}

parallax_status parallax_options_set(parallax_options* options, const char* key, const char* value) {
    return c::status_of([&] { c::set(c::required(options, "options"), &c::required(key, "key"), value); });
}
