// What the library asks of the operating system, apart from a context.
#pragma once

#include <dlfcn.h>
#include <unistd.h>

namespace parallax::os {

/// Changes in the child of a fork, which has none of its parent's threads.
inline long process_id() {
    return getpid();
}

/// Null if it is not installed. It stays loaded.
inline void* load_library(const char* name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

inline void* find_symbol(void* library, const char* name) {
    return dlsym(library, name);
}

} // namespace parallax::os
