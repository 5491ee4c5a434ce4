target_sources(parallax PRIVATE
    dense.cpp
    estimate.cpp
    options.cpp
    patches.cpp
    pipeline.cpp)
