#include "stress/options.hpp"

#include "options/schema.hpp"

namespace parallax::test {
namespace {

using schema::Row;
using Type = OptionDomain::Type;

double draw_word(Dice& dice, const OptionDomain& domain) {
    return domain.words.at(dice.between(0, static_cast<int>(domain.words.size()) - 1)).value;
}

/// An end of the range, near its low end, or anywhere in it.
double draw_value(Dice& dice, const OptionDomain& domain) {
    if (domain.type == Type::set)
        return dice.between(0, (1 << domain.words.size()) - 1);
    if (domain.type > Type::memory || domain.low > domain.high || (!domain.words.empty() && dice.one_in(4)))
        return draw_word(dice, domain);
    const double share = dice.one_of({0.0F, 1.0F, dice.between(0.0F, 0.125F), dice.between(0.0F, 1.0F)});
    const double value = std::lerp(domain.low, domain.high, share);
    return domain.type == Type::real ? value : static_cast<int>(value) | (domain.type == Type::odd ? 1 : 0);
}

/// Nothing if every value that the member can hold is good.
std::optional<double> draw_mistake(Dice& dice, const OptionDomain& whole, const OptionDomain& domain) {
    for (const OptionDomain::Word& word : whole.words)
        if (!schema::contains(domain, word.value))
            return word.value;
    if (domain.type == Type::choice &&
        domain.spell(domain.words[0].value).find_first_not_of("0123456789") == std::string::npos)
        return domain.words.back().value + 1;
    if (domain.type > Type::odd && domain.type != Type::real)
        return std::nullopt;
    const double strange = domain.type == Type::real  ? std::nan("")
                           : domain.type == Type::odd ? domain.low + 1
                                                      : std::numeric_limits<int>::lowest();
    // Well below, since -1 and 0 can mean `automatic` or `never`.
    return dice.one_of(
        {std::min(domain.low, 0.0) - 2, domain.high + 1, double{std::numeric_limits<int>::max()}, strange});
}

/// Moves some of the group's options, and any that those before it have put out of range.
template <class Options>
void vary(Dice& dice, Options& options, std::string_view group) {
    for (const Row<Options>& row : schema::schema_of<Options>().rows) {
        const std::optional<double> before = row.get(options);
        if (row.info.group != group || !before)
            continue;
        const OptionDomain domain = row.domain(options);
        if (dice.one_in(domain.type > Type::memory ? 2 : 3) || !schema::contains(domain, *before))
            row.set(options, draw_value(dice, domain));
        dice.note(row.info.key, domain.spell(row.get(options).value()));
        if (const std::optional<double> wrong = draw_mistake(dice, row.info.domain, domain))
            dice.offer(row.info.key, concat(row.info.key, '=', *wrong),
                       [&, wrong] { row.set(options, *wrong); });
    }
}

/// 0 if it does not apply.
double number(const StereoOptions& options, std::string_view key) {
    return std::stod(get_option(options, key).value_or("0"));
}

} // namespace

double draw_options(Dice& dice, FlowOptions& options) {
    options = FlowOptions(static_cast<Preset>(dice.note("preset", dice.between(0, 2))));
    vary(dice, options, "Flow");

    const double overlap = static_cast<double>(options.patch_size) / options.patch_stride;
    const int matches = (8 + options.search_iterations + options.random_trials) *
                        (1 + options.fill_rounds * options.propagation_rounds);
    const double filling =
        100.0 * options.fill_rounds * options.fill_samples / (options.patch_stride * options.patch_stride);
    return (10 * overlap * overlap * matches + filling + 300 * options.refinement_iterations) /
           (1 << options.finest_level);
}

void draw_range(Dice& dice, DisparityRange& range) {
    range = {dice.one_of({0, 0, dice.between(-40, 40), dice.between(-40, 0)}), dice.between(1, 70)};
    if (dice.one_in(5))
        dice.vary("min-disparity", range.minimum, -16384, 16384);
    if (dice.one_in(2))
        dice.vary("disparities", range.count, 1, 2048);
    dice.note("range", concat(range.minimum, '+', range.count));
}

double draw_refinement(Dice& dice, StereoOptions& options) {
    vary(dice, options, "Refinement");
    return 100 + 2000 * number(options, "plane-iterations") + (options.refinement.median ? 500 : 0) +
           4 * number(options, "filter-iterations") * std::pow(number(options, "filter-window"), 2);
}

double draw_options(Dice& dice, StereoOptions& options) {
    options = dice.one_in(3)
                  ? StereoOptions(static_cast<Preset>(dice.note("preset", dice.between(0, 2))))
                  : StereoOptions(static_cast<StereoMethod>(dice.note("method", dice.between(0, 6))));
    if (dice.one_in(12))
        options.matcher = BlockMatcher();
    draw_range(dice, options.range);
    vary(dice, options, "Matching");

    const double window = number(options, "window");
    const double taps = number(options, "distance-sigma") > 0 ? 2 * window * window
                        : number(options, "colour-sigma") > 0 ? 8 * window
                                                              : 2 * window;
    const double work = (8 + taps + 4 * number(options, "paths") + 20 * number(options, "iterations")) /
                        std::max(number(options, "stride"), 1.0);
    return work * std::max(options.range.count, 16) + draw_refinement(dice, options);
}

} // namespace parallax::test
