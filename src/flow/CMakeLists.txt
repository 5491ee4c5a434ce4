target_sources(parallax PRIVATE
    cells.cpp
    dense.cpp
    estimate.cpp
    masks.cpp
    options.cpp
    patches.cpp
    pipeline.cpp
    precise.cpp)
