// What every function of the C API does at its edge.
#pragma once

#include "core/fail.hpp"

#include <parallax/parallax.h>

namespace parallax::c {

/// For the exception that is being handled. Keeps its message for parallax_message.
parallax_status failure() noexcept;

template <class Call>
parallax_status status_of(Call call) noexcept try {
    call();
    return PARALLAX_OK;
} catch (...) {
    return failure();
}

template <class T>
T& required(T* pointer, const char* name) {
    if (!pointer)
        refuse(name, " is null");
    return *pointer;
}

/// `make` returns a new object. After a failure, the handle is null.
template <class Handle, class Make>
parallax_status create(Handle** handle, Make make) noexcept {
    return status_of([&] {
        required(handle, "the place for the handle") = nullptr;
        *handle = make();
    });
}

/// FlowOptions or StereoOptions. Refuses those of the other task.
template <class Options>
Options options_of(const parallax_options* options);

} // namespace parallax::c
