#include "module.hpp"

#include "interpreter.hpp"

#include <parallax/error.hpp>
#include <parallax/version.hpp>

#include <algorithm>

namespace parallax::python {
namespace {

PyObject* exception_type(Error::Kind kind, PyObject* file_error) {
    switch (kind) {
    case Error::Kind::invalid_argument:
        return PyExc_ValueError;
    case Error::Kind::out_of_memory:
        return PyExc_MemoryError;
    case Error::Kind::file:
        return file_error;
    default:
        return PyExc_RuntimeError;
    }
}

void translate(const std::exception_ptr& thrown, void* file_error) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Error& error) {
        std::string keyword = error.key();
        std::ranges::replace(keyword, '-', '_');
        // A message may hold a file's name, which need not be UTF-8.
        const nb::object message = nb::steal(PyUnicode_DecodeFSDefault(error.naming(keyword).c_str()));
        PyErr_SetObject(exception_type(error.kind(), static_cast<PyObject*>(file_error)), message.ptr());
    }
}

void bind_errors(nb::module_& core) {
    const nb::tuple bases = nb::make_tuple(nb::handle(PyExc_OSError), nb::handle(PyExc_ValueError));
    PyObject* file_error = PyErr_NewExceptionWithDoc(
        "parallax.FileError", "A file that cannot be read, understood or written.", bases.ptr(), nullptr);
    core.attr("FileError") = nb::handle(file_error);
    nb::register_exception_translator(translate, file_error);
}

} // namespace
} // namespace parallax::python

NB_MODULE(_core, core) { // NOLINT(performance-unnecessary-value-param)
    using namespace parallax::python;
    // A daemon thread never lets go of what it holds, which is no leak of ours.
    nb::set_leak_warnings(false);
    watch_the_interpreter();

    core.attr("version") = nb::str(parallax::version().data(), parallax::version().size());
    bind_errors(core);
    bind_options(core);
    bind_arrays(core);
    bind_calibration(core);
    bind_engine(core);
    bind_files(core);
}
