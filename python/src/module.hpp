// The parts of parallax._core, which python/parallax/_core.pyi describes. The package checks each argument
// before it gets here, since only the package knows the argument's name.
#pragma once

#include <nanobind/nanobind.h>

namespace parallax::python {

namespace nb = nanobind;

void bind_arrays(nb::module_& core);
void bind_calibration(nb::module_& core);
void bind_engine(nb::module_& core);
void bind_files(nb::module_& core);
void bind_options(nb::module_& core);

} // namespace parallax::python
