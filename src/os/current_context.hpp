// Asking the window system about a context that someone else may have made.
#pragma once

namespace parallax::os {

/// Whether there is a library to take OpenGL's functions from. Without one, libepoxy aborts.
bool opengl_is_installed();

/// Returns the handle of the thread's context, or null.
using GetCurrentContext = void* (*)();

/// That function of whichever of EGL, GLX and WGL has a context current on this thread. Null if none has.
GetCurrentContext find_window_system();

} // namespace parallax::os
