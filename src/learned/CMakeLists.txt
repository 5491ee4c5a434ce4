target_sources(parallax PRIVATE
    convolution.cpp
    correlation.cpp
    fields.cpp
    network.cpp
    weights.cpp
    weights_file.cpp)
