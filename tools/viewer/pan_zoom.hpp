// Zooming and panning.
#pragma once

#include <parallax/draw.hpp>

#include <glm/common.hpp>
#include <glm/vec2.hpp>

namespace parallax::tools {

/// Shows an image in a view. Positions in the view are in window units from its top left corner.
class PanZoom {
public:
    /// Call it every frame. Until the user zooms or pans, the image fits the view.
    void frame(Size image, glm::vec2 view) {
        view_ = view;
        if (!fitting_)
            return;
        const glm::vec2 size(image.width, image.height);
        centre_ = size / 2.0F;
        zoom_ = glm::min(view.x / size.x, view.y / size.y);
    }

    void fit() { fitting_ = true; }

    void pan(glm::vec2 drag) {
        centre_ -= drag / zoom_;
        fitting_ = false;
    }

    /// The point of the image under `pivot` stays there.
    void set_zoom(float zoom, glm::vec2 pivot) {
        const glm::vec2 held = to_image(pivot);
        zoom_ = glm::clamp(zoom, 1.0F / 64, 256.0F);
        centre_ += held - to_image(pivot);
        fitting_ = false;
    }

    float zoom() const { return zoom_; }
    glm::vec2 view() const { return view_; }
    glm::vec2 to_image(glm::vec2 position) const { return centre_ + (position - view_ / 2.0F) / zoom_; }
    Region region() const {
        return {to_image({0, 0}).x, to_image({0, 0}).y, view_.x / zoom_, view_.y / zoom_};
    }

private:
    glm::vec2 view_{1, 1};
    glm::vec2 centre_{0, 0};
    float zoom_ = 1;
    bool fitting_ = true;
};

} // namespace parallax::tools
