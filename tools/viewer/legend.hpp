#pragma once

#include "viewer/study.hpp"

namespace parallax::tools {

/// The widgets that say what a layer's colours mean.
class Legend {
public:
    explicit Legend(Device& device);

    void show(const Study& study) const;

private:
    Texture wheel_, turbo_, grey_, errors_;
};

} // namespace parallax::tools
