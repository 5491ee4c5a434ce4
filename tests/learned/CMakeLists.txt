parallax_add_test(learned
    SOURCES convolution_test.cpp network_test.cpp passes_test.cpp surfaces_test.cpp
    LIBRARIES parallax::io)
