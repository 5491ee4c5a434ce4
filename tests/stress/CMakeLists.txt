# Without arguments it runs a short slice; .ci/stress runs a thousand cases.
parallax_add_test(random SOURCES cases.cpp main.cpp options.cpp pictures.cpp)
# Block matching on 2x16384, whose padded scratch is taller than llvmpipe allows.
add_test(NAME random_tallest COMMAND test_random 811 1)
