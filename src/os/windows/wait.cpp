#include "os/wait.hpp"

#include "os/windows/win32.hpp"

namespace parallax::os {

template <class T>
void wait_while_equal(const std::atomic<T>& value, T old) {
    static_assert(sizeof value == sizeof old);
    while (value == old)
        WaitOnAddress(const_cast<std::atomic<T>*>(&value), &old, sizeof old, INFINITE);
}

template <class T>
void wake_waiters(std::atomic<T>& value) {
    WakeByAddressAll(&value);
}

template void wait_while_equal(const std::atomic<bool>&, bool);
template void wait_while_equal(const std::atomic<int>&, int);
template void wait_while_equal(const std::atomic<unsigned>&, unsigned);
template void wake_waiters(std::atomic<bool>&);
template void wake_waiters(std::atomic<int>&);
template void wake_waiters(std::atomic<unsigned>&);

} // namespace parallax::os
