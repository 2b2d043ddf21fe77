#pragma once

#include <doctest/doctest.h>

#include "sim/map/queries.hpp"
#include "tests/content/bake/audit.hpp"

namespace borough::test {

inline std::shared_ptr<const Map> baked(const bake::Layout& layout, const bake::BakeOptions& options = {}) {
    return bake::bake_map(layout, options).or_throw();
}

inline std::string_view surface(const Map& map, double x, double y, Level level = 0) {
    return name_of(surface_at(map, bake::to_point({x, y}), level));
}

template <class T, class F>
size_t count_rows(const Rows<T>& rows, F wanted) {
    return static_cast<size_t>(std::count_if(rows.begin(), rows.end(), wanted));
}

// The turns that lead from a lane that heads roughly one way to one that heads another.
inline size_t count_turns(const Map& map, bake::Vec in, bake::Vec out) {
    return count_rows(map.lanes, [&](const Lane& lane) {
        const bake::Polyline course = course_of(map, lane);
        return lane.junction && dot(course.direction(0), in) > 0.9 && dot(course.direction(course.length()), out) > 0.9;
    });
}

inline bake::Layout crossroads() {
    return {.streets = {{{{-80, 0}, {0, 0}}}, {{{0, 0}, {80, 0}}}, {{{0, -80}, {0, 0}}}, {{{0, 0}, {0, 80}}}}};
}

}  // namespace borough::test
