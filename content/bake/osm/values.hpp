#pragma once

// How the values of tags are written: lists, numbers and units.

#include "content/bake/osm/extract.hpp"

namespace borough::bake {

// Without blanks round them. An empty value has no items, and "a||b" has three.
std::vector<std::string_view> list_items(std::string_view value, char separator = ';');

struct Measure {
    double number = 0;
    std::string_view unit;  // all that follows the number
};

// The decimal mark may be a comma. Nothing for "1,200", where it could as well part thousands.
std::optional<Measure> read_measure(std::string_view value);
// Of the first item of a list. Nothing if its unit is unknown, or if it is not above 0 and at most 1,000 m.
std::optional<double> length_in_metres(std::string_view value);
// The number that a value starts with, from -100 to 100.
int whole_number(std::string_view value, int otherwise);

}  // namespace borough::bake
