// Frames from CUDA memory and results into it, through an OpenGL buffer that both APIs know. Passing a buffer
// between them costs more than the fastest flow, so one buffer carries everything of a call or of a batch.
#pragma once

#include "engine/cuda_driver.hpp"
#include "gl/buffer.hpp"
#include "imaging/frame_layout.hpp"

#include <parallax/engine.hpp>

#include <memory>
#include <vector>

namespace parallax::cuda {

class Exchange;

/// The buffers that are not in use, and the CUDA context. On the engine's thread.
class Exchanges {
public:
    Exchanges();
    Exchanges(const Exchanges&) = delete;
    Exchanges& operator=(const Exchanges&) = delete;
    ~Exchanges();

    /// Refuses another device than OpenGL's.
    std::unique_ptr<Exchange> take(int device, std::size_t bytes);
    void give_back(std::unique_ptr<Exchange> exchange);

private:
    std::optional<int> device_;
    std::vector<std::unique_ptr<Exchange>> idle_;
};

/// One round trip of a buffer from CUDA to OpenGL and back.
class Handover {
public:
    Handover(Exchanges& exchanges, CudaStream stream);
    Handover(const Handover&) = delete;
    Handover& operator=(const Handover&) = delete;
    ~Handover();

    CudaStream stream() const { return stream_; }

    /// Before `begin`, on any thread. Each returns an offset into the buffer.
    std::size_t reserve(std::size_t bytes);
    std::size_t add_input(imaging::ByteRange source);
    /// Before `complete`, on any thread.
    void add_output(std::size_t offset, std::size_t rows, std::size_t row_bytes, const Destination& target);

    /// On the engine's thread: copies the inputs in, and gives the buffer to OpenGL.
    void begin();
    gl::BufferRef buffer() const;
    /// Takes it back, and copies the outputs out. Both only queue their work on the stream.
    void complete();

private:
    struct Input {
        imaging::ByteRange source;
        std::size_t offset;
    };

    Exchanges& exchanges_;
    CudaStream stream_;
    std::size_t bytes_ = 0;
    std::vector<Input> inputs_;
    /// With offsets for sources.
    std::vector<RowCopy> outputs_;
    std::unique_ptr<Exchange> exchange_;
};

} // namespace parallax::cuda
