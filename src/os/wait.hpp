// Sleeping until an atomic changes. std::atomic's own wait can miss its notification in MinGW's GCC 12, which
// builds it from a condition variable that it signals without the mutex.
#pragma once

#include <atomic>

namespace parallax::os {

/// For bool, int and unsigned, as is the next.
template <class T>
void wait_while_equal(const std::atomic<T>& value, T old);

template <class T>
void wake_waiters(std::atomic<T>& value);

} // namespace parallax::os
