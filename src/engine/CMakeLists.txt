target_sources(parallax PRIVATE
    core.cpp cuda_driver.cpp cuda_exchange.cpp flow.cpp frame.cpp gl_thread.cpp interpolation.cpp lane.cpp
    outlet.cpp refine.cpp repeats.cpp results.cpp retiming.cpp scheduler.cpp stereo.cpp stereo_findings.cpp
    stereo_views.cpp submission.cpp track.cpp warp.cpp)
