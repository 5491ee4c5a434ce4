target_sources(parallax PRIVATE
    convolution.cpp
    correlation.cpp
    fields.cpp
    flow_network.cpp
    stereo_network.cpp
    surfaces.cpp
    trunk.cpp
    weights.cpp
    weights_file.cpp)
