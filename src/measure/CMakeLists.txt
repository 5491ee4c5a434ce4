target_sources(parallax PRIVATE follower.cpp tracker.cpp warp.cpp)
