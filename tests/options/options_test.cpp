#include "support/catch.hpp"

#include <parallax/options.hpp>

#include <algorithm>
#include <random>
#include <set>

using namespace parallax;

namespace {

using Type = OptionDomain::Type;

/// The key that the call is refused under; empty if it is not.
template <class Call>
std::string refused_key(Call call) {
    try {
        call();
    } catch (const Error& error) {
        CHECK(error.kind() == Error::Kind::invalid_argument);
        return error.key();
    }
    return {};
}

template <class Options>
std::string refused_key(const Settings& settings) {
    return refused_key([&] { make_options<Options>(settings); });
}

std::vector<double> extremes(const OptionDomain& domain) {
    std::vector<double> values;
    if (domain.type <= Type::memory && domain.low <= domain.high)
        values = {domain.low, domain.high};
    for (const OptionDomain::Word& word : domain.words)
        values.push_back(word.value);
    return values;
}

/// Settings for every row that comes to apply, each at an end of its domain.
template <class Options>
void check_extremes(const Settings& start, std::set<std::string>& keys) {
    std::mt19937 dice(1);
    for (int round = 0; round < 30; ++round) {
        auto options = make_options<Options>(start);
        for (const OptionInfo& option : option_schema(options)) {
            if (option.group == "Start from")
                continue;
            const std::vector<double> values = extremes(option.domain);
            const std::string text = option.domain.spell(values.at(dice() % values.size()));
            INFO(option.key << ' ' << text);
            // A row that this value puts out of its range, or one that an earlier value has moved.
            if (const std::string key = refused_key([&] {
                    options = make_options({{option.key, text}}, options);
                });
                !key.empty()) {
                const auto row = std::ranges::find(option_schema<Options>(), key, &OptionInfo::key);
                CHECK(!(row->limit + row->applies_to).empty());
                continue;
            }
            keys.insert(option.key);
            options.validate();
            const Settings settings = settings_of(options);
            CHECK(settings_of(make_options<Options>(settings)) == settings);
            if (option.domain.type != Type::memory && text != "auto")
                CHECK(get_option(options, option.key) == text);
        }
    }
}

} // namespace

TEST_CASE("settings apply after the preset or method, and parameters after their stage") {
    FlowOptions flow(Preset::fast);
    flow.patch_size = 12;
    flow.coarsest_level = 5;
    CHECK(make_options<FlowOptions>({{"patch-size", "12"}, {"preset", "fast"}, {"coarsest-level", "5"}}) ==
          flow);

    StereoOptions stereo(StereoMethod::box);
    stereo.range = {-3, 40};
    stereo.memory_limit = std::size_t{3} << 29;
    stereo.matcher = VolumeMatcher{.cost = CensusCost{{3, 7}}, .aggregation = GuidedAggregation{9, 500}};
    stereo.refinement = {.fill = OcclusionFill(), .planes = PlaneFit{.radius = 7}};
    stereo.selection.subpixel = false;
    const Settings settings{{"method", "box"},         {"aggregation", "guided"}, {"census-width", "3"},
                            {"colour-sigma", "500"},   {"cost", "census"},        {"disparities", "40"},
                            {"min-disparity", "-3"},   {"memory-limit", "1.5G"},  {"plane-radius", "7"},
                            {"refine", "planes,fill"}, {"subpixel", "off"},       {"window", "9"}};
    CHECK(make_options<StereoOptions>(settings) == stereo);
    CHECK(make_options<StereoOptions>(settings_of(stereo)) == stereo);
    CHECK(get_option(stereo, "refine") == "fill,planes");
    CHECK(get_option(stereo, "method") == "guided");
    CHECK(get_option(stereo, "memory-limit") == "1536");
    CHECK(get_option(stereo, "paths") == std::nullopt);
}

TEST_CASE("the range and the memory limit are automatic by key, and fixed in a plain struct") {
    const auto found = make_options<StereoOptions>({});
    CHECK((found.automatic_range && !found.keep_minimum && found.memory_limit == StereoOptions::automatic));
    const auto from_zero = make_options<StereoOptions>({{"min-disparity", "0"}});
    CHECK((from_zero.automatic_range && from_zero.keep_minimum));
    CHECK(settings_of(from_zero) == Settings{{"preset", "balanced"}, {"min-disparity", "0"}});
    CHECK(settings_of(StereoOptions()) ==
          Settings{{"preset", "balanced"}, {"disparities", "128"}, {"memory-limit", "4096"}});
    CHECK(make_options<StereoOptions>({{"memory-limit", "0"}}).memory_limit == 1);

    FlowOptions flow;
    flow.max_motion = FlowOptions::automatic;
    CHECK_NOTHROW(flow.validate());
    CHECK(get_option(flow, "max-motion") == "auto");
}

TEST_CASE("a refusal carries the key") {
    CHECK(refused_key<FlowOptions>({{"window", "5"}}) == "window");
    CHECK(refused_key<FlowOptions>({{"patch-size", "8px"}}) == "patch-size");
    CHECK(refused_key<FlowOptions>({{"patch-size", ""}}) == "patch-size");
    CHECK(refused_key<FlowOptions>({{"coarsest-level", "-1"}}) == "coarsest-level");
    CHECK(refused_key<FlowOptions>({{"patch-stride", "9"}}) == "patch-stride");
    CHECK(refused_key<FlowOptions>({{"smoothness-weight", "nan"}}) == "smoothness-weight");
    CHECK(refused_key<FlowOptions>({{"fill-rounds", "2"}, {"finest-checked-level", "never"}}) ==
          "fill-rounds");
    CHECK(refused_key<StereoOptions>({{"method", "bm"}, {"preset", "fast"}}) == "preset");
    CHECK(refused_key<StereoOptions>({{"method", "bm"}, {"window", "53"}}) == "window");
    CHECK(refused_key<StereoOptions>({{"method", "box"}, {"window", "53"}}).empty());
    CHECK(refused_key<StereoOptions>({{"refine", "fill,"}}) == "refine");
    CHECK(refused_key<StereoOptions>({{"memory-limit", "2T"}}) == "memory-limit");

    StereoOptions options;
    options.range.count = 0;
    try {
        options.validate();
        FAIL("accepted");
    } catch (const Error& error) {
        CHECK(error.key() == "disparities");
        CHECK(error.naming("N") == "N must be a whole number from 1 to 2048 or auto, not 0");
    }
}

TEST_CASE("settings override a base, and a new preset keeps what the base had changed") {
    const auto base =
        make_options<StereoOptions>({{"preset", "best"}, {"paths", "8"}, {"disparities", "64"}});
    CHECK(settings_of(make_options({{"paths", "4"}}, base)) ==
          Settings{{"preset", "best"}, {"disparities", "64"}});
    CHECK(settings_of(make_options({{"preset", "fast"}}, base)) ==
          Settings{{"preset", "fast"}, {"paths", "8"}, {"disparities", "64"}});
    CHECK(settings_of(make_options({{"method", "bm"}}, base)) ==
          Settings{{"method", "bm"}, {"disparities", "64"}});
}

TEST_CASE("every row takes the ends of its domain, and gives them back") {
    std::set<std::string> flow{"preset"};
    check_extremes<FlowOptions>({}, flow);
    CHECK(flow.size() == option_schema<FlowOptions>().size());

    std::set<std::string> stereo{"preset", "method"};
    for (const Settings& start : {Settings{{"preset", "best"}}, Settings{{"method", "bm"}},
                                  Settings{{"method", "bp"}}, Settings{{"method", "asw"}}})
        check_extremes<StereoOptions>(start, stereo);
    CHECK(stereo.size() == option_schema<StereoOptions>().size());
}

TEST_CASE("a row that says nothing of other options takes its whole domain wherever it applies") {
    const char* method = GENERATE("sgm", "bm", "bp", "box", "guided", "bilateral", "asw");
    const auto options = make_options<StereoOptions>({{"method", method}});
    for (const OptionInfo& option : option_schema<StereoOptions>())
        if (option.limit.empty() && option.group != "Start from" && get_option(options, option.key))
            for (const double value : extremes(option.domain))
                CHECK(refused_key([&] {
                          make_options({{option.key, option.domain.spell(value)}}, options);
                      }) != option.key);
}
