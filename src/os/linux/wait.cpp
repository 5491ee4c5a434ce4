#include "os/wait.hpp"

namespace parallax::os {

template <class T>
void wait_while_equal(const std::atomic<T>& value, T old) {
    value.wait(old);
}

template <class T>
void wake_waiters(std::atomic<T>& value) {
    value.notify_all();
}

template void wait_while_equal(const std::atomic<bool>&, bool);
template void wait_while_equal(const std::atomic<int>&, int);
template void wait_while_equal(const std::atomic<unsigned>&, unsigned);
template void wake_waiters(std::atomic<bool>&);
template void wake_waiters(std::atomic<int>&);
template void wake_waiters(std::atomic<unsigned>&);

} // namespace parallax::os
