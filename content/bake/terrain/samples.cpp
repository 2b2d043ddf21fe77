#include "content/bake/terrain/samples.hpp"

namespace borough::bake {

bool SampleGrid::covers(Vec place) const {
    // A sample stands for the square round it, and a little more closes the crack between two files.
    constexpr double reach = 0.51;
    return !values.empty() && Bounds{{}, {columns - 1.0, rows - 1.0}}.grown(reach).contains(place);
}

double SampleGrid::at(Vec place) const {
    const double x = std::clamp(place.x, 0.0, columns - 1.0);
    const double y = std::clamp(place.y, 0.0, rows - 1.0);
    const auto along_row = [&](double row) {
        const float* start = values.data() + static_cast<size_t>(row) * static_cast<size_t>(columns);
        const double left = start[static_cast<size_t>(x)];
        return left + (start[static_cast<size_t>(std::ceil(x))] - left) * (x - std::floor(x));
    };
    const double first = along_row(std::floor(y));
    return first + (along_row(std::ceil(y)) - first) * (y - std::floor(y));
}

}  // namespace borough::bake
