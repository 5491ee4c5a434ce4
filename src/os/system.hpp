// What the library asks of the operating system, apart from a context.
#pragma once

#include <dlfcn.h>
#include <unistd.h>

namespace parallax::os {

/// Changes in the child of a fork, which has none of its parent's threads.
inline long process_id() {
    return getpid();
}

/// The hardware threads that the process can keep busy, which in a container may be few of those that it
/// sees.
unsigned usable_cores();

/// Null if it is not installed. It stays loaded.
inline void* load_library(const char* name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

inline void* find_symbol(void* library, const char* name) {
    return dlsym(library, name);
}

} // namespace parallax::os
