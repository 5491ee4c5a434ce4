// Every option of flow and stereo as a row, and options by key. A key is the command line's flag without its
// leading dashes. In the templates, Options is FlowOptions or StereoOptions.
//
//     const auto options = make_options<StereoOptions>({{"method", "bm"}, {"window", "11"}});
//
// Ownership and threading: plain values, safe on any thread; no GL context needed.
// Errors: a refusal has the key of the option at fault in Error::key().
#pragma once

#include <parallax/flow.hpp>
#include <parallax/stereo.hpp>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace parallax {

/// The values that an option can take, and their spelling, which is the same in every locale.
struct PARALLAX_API OptionDomain {
    enum class Type {
        integer,
        odd,
        real,    ///< With the precision of a float.
        memory,  ///< A number of MiB, or a size such as 2G.
        boolean, ///< The words "off" and "on".
        choice,  ///< One of the words.
        set,     ///< Some of the words with commas between, or "none". Their values are bits.
    };
    struct Word {
        std::string text;
        double value = 0;
    };

    Type type = Type::choice;
    /// Of the types that are numbers, which may have words too, such as "auto".
    double low = 0;
    double high = 0;
    std::vector<Word> words;

    static OptionDomain integers(double low, double high, std::vector<Word> words = {});
    static OptionDomain reals(double low, double high, std::vector<Word> words = {});
    /// The words stand for 0, 1, 2 and so on, like the members of an enum.
    static OptionDomain choices(const std::vector<std::string>& words);

    /// Refuses, under this key, a text that is outside the domain.
    double parse(std::string_view key, std::string_view text) const;
    /// What `parse` reads back.
    std::string spell(double value) const;
    /// "0 to 12 or auto".
    std::string describe() const;
};

struct OptionInfo {
    std::string key;
    std::string help;
    OptionDomain domain;
    /// "pixels"; empty for a plain number or a word.
    std::string unit;
    /// Completes "applies only to"; empty if it always applies.
    std::string applies_to;
    /// How other options narrow the domain; empty if they do not.
    std::string limit;
    /// A heading that neighbouring rows share.
    std::string group;
};

/// Values as text, by key.
using Settings = std::map<std::string, std::string, std::less<>>;

/// All rows. One that chooses a stage comes before that stage's parameters.
template <class Options>
PARALLAX_API const std::vector<OptionInfo>& option_schema();

/// The rows that apply to these options, each with its domain narrowed by the rows before it.
template <class Options>
PARALLAX_API std::vector<OptionInfo> option_schema(const Options& options);

/// Starts from the "preset" or "method", and applies the other settings in the schema's order. Refuses a key
/// that is unknown or does not apply, and options that are not valid. Unlike in a plain StereoOptions, the
/// range and the memory limit are automatic unless they are set.
template <class Options>
PARALLAX_API Options make_options(const Settings& settings);

/// `base` with these settings. A "preset" or "method" among them takes the place of the base's nearest, and
/// keeps what the base had changed from that, where it still applies.
template <class Options>
PARALLAX_API Options make_options(const Settings& settings, const Options& base);

/// The same for a base that is given by its own settings, and so names its preset or method.
template <class Options>
PARALLAX_API Options make_options(const Settings& settings, const Settings& base);

/// Nothing if the option does not apply. The "preset" and "method" are those that the options are nearest to.
template <class Options>
PARALLAX_API std::optional<std::string> get_option(const Options& options, std::string_view key);

/// The fewest settings that make these options: a preset or a method, and what differs from it.
template <class Options>
PARALLAX_API Settings settings_of(const Options& options);

} // namespace parallax
