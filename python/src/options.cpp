// Options by key, and the schema's rows.
#include "module.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <parallax/io.hpp>
#include <parallax/options.hpp>

namespace parallax::python {
namespace {

using namespace nb::literals;
using Path = std::filesystem::path;

const char* name_of(OptionDomain::Type type) {
    using enum OptionDomain::Type;
    switch (type) {
    case integer:
    case odd:
        return "integer";
    case real:
        return "real";
    case memory:
        return "memory";
    case boolean:
        return "boolean";
    case choice:
        return "choice";
    case set:
        return "set";
    }
    return "";
}

std::vector<std::string> words_of(const OptionInfo& row) {
    std::vector<std::string> words;
    for (const OptionDomain::Word& word : row.domain.words)
        words.push_back(word.text);
    return words;
}

template <class Options>
void bind(nb::module_& core, const char* name) {
    nb::class_<Options>(core, name)
        .def(
            "__init__",
            [](Options* self, const Settings& settings, const std::optional<Path>& file) {
                new (self) Options(file ? io::read_options<Options>(*file, settings)
                                        : make_options<Options>(settings));
            },
            "settings"_a, "file"_a.none())
        .def_static("schema", [] { return option_schema<Options>(); })
        .def("get", [](const Options& self, const std::string& key) { return get_option(self, key); })
        .def("save", [](const Options& self, const Path& file) { io::write_options(file, self); })
        .def("__getstate__", [](const Options& self) { return settings_of(self); })
        .def("__setstate__", [](Options& self, const Settings& settings) {
            new (&self) Options(make_options<Options>(settings));
        });
}

} // namespace

void bind_options(nb::module_& core) {
    nb::class_<OptionInfo>(core, "OptionInfo")
        .def_ro("key", &OptionInfo::key)
        .def_ro("help", &OptionInfo::help)
        .def_ro("unit", &OptionInfo::unit)
        .def_ro("applies_to", &OptionInfo::applies_to)
        .def_prop_ro("type", [](const OptionInfo& row) { return name_of(row.domain.type); })
        .def_prop_ro("words", words_of)
        .def_prop_ro("values", [](const OptionInfo& row) { return row.domain.describe(); });
    bind<FlowOptions>(core, "FlowOptions");
    bind<StereoOptions>(core, "StereoOptions");
}

} // namespace parallax::python
