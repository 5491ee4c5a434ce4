parallax_add_test(stereo SOURCES
    aggregation_test.cpp correlation_test.cpp cost_test.cpp learned_test.cpp optimiser_test.cpp
    pipeline_test.cpp plane_fit_test.cpp refinement_test.cpp refusals_test.cpp
    rig.cpp scenes.cpp selection_test.cpp tiling_test.cpp)
