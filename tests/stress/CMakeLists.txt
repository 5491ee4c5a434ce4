# Without arguments it runs a short slice; .ci/stress runs a thousand cases.
parallax_add_test(random SOURCES cases.cpp main.cpp options.cpp pictures.cpp)
