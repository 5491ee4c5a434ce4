// Stands in for CUDA's driver, with host memory as the memory of its one device.
#pragma once

namespace parallax::test {

/// How often a buffer has been given to OpenGL.
int fake_cuda_handovers();

} // namespace parallax::test
