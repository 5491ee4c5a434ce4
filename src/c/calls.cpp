#include "c/calls.hpp"

#include <parallax/version.hpp>

#include <array>
#include <cstdio>

namespace parallax::c {
namespace {

// Of a fixed size, so that keeping a message cannot fail.
thread_local std::array<char, 1024> last_message;

parallax_status keep(parallax_status status, const char* message) {
    std::snprintf(last_message.data(), last_message.size(), "%s", message);
    return status;
}

parallax_status status_for(Error::Kind kind) {
    switch (kind) {
    case Error::Kind::invalid_argument:
        return PARALLAX_INVALID_ARGUMENT;
    case Error::Kind::context:
        return PARALLAX_NO_CONTEXT;
    case Error::Kind::out_of_memory:
        return PARALLAX_OUT_OF_MEMORY;
    default:
        return PARALLAX_INTERNAL;
    }
}

} // namespace

parallax_status failure() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return keep(status_for(error.kind()), error.what());
    } catch (const std::bad_alloc&) {
        return keep(PARALLAX_OUT_OF_MEMORY, "the host is out of memory");
    } catch (const std::exception& error) {
        return keep(PARALLAX_INTERNAL, error.what());
    } catch (...) {
        return keep(PARALLAX_INTERNAL, "an unknown exception was thrown");
    }
}

} // namespace parallax::c

const char* parallax_message() {
    return parallax::c::last_message.data();
}

const char* parallax_version() {
    // It views a string literal.
    return parallax::version().data();
}
