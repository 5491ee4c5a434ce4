target_sources(parallax PRIVATE
    aggregation.cpp belief_propagation.cpp block_matching.cpp correlation.cpp cost.cpp guided_filter.cpp
    learned.cpp matcher.cpp options.cpp pipeline.cpp presets.cpp refinement.cpp selection.cpp semi_global.cpp
    shortlist.cpp survey.cpp tiling.cpp workspace.cpp)
