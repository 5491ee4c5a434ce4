// Linear least squares with a few unknowns.
#pragma once

#include <array>
#include <numeric>

namespace parallax::camera {

template <std::size_t N>
class LeastSquares {
public:
    using Vector = std::array<double, N>;

    /// `damping`, above 0, draws each unknown towards 0 as a sample of that weight would.
    explicit LeastSquares(double damping) {
        for (std::size_t i = 0; i < N; ++i)
            rows_[i][i] = damping;
    }

    void add(const Vector& terms, double value, double weight = 1) {
        for (std::size_t row = 0; row < N; ++row)
            for (std::size_t column = 0; column <= N; ++column)
                rows_[row][column] += weight * terms[row] * (column < N ? terms[column] : value);
    }

    /// The normal equations are positive definite, so they need no pivoting.
    Vector solve() const {
        auto rows = rows_;
        for (std::size_t pivot = 0; pivot < N; ++pivot)
            for (std::size_t row = 0; row < N; ++row) {
                const double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
                for (std::size_t column = pivot; column <= N; ++column)
                    rows[row][column] -= factor * rows[pivot][column];
            }
        Vector solution{};
        for (std::size_t i = 0; i < N; ++i)
            solution[i] = rows[i][N] / rows[i][i];
        return solution;
    }

private:
    std::array<std::array<double, N + 1>, N> rows_{};
};

template <std::size_t N>
double dot(const std::array<double, N>& first, const std::array<double, N>& second) {
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

} // namespace parallax::camera
