#pragma once

// Fixed-point quantities with units, which give the same results on every machine. Rules must use no float.
//
// A game may rely on what is named in the namespace borough::game, and on the operators and functions that are found
// through those types' arguments. All else in the headers that this one includes may change.

#include "sim/core/geometry.hpp"
#include "sim/core/random.hpp"

namespace borough::game {

// Q16.16. `raw` is the value times 65,536, and whole(3) is three units. Products and quotients saturate at 32,768.
using borough::Acceleration;
using borough::Metres;
using borough::Rate;
using borough::Ratio;
using borough::Seconds;
using borough::Speed;
// 1/65,536 of a turn, anticlockwise from east.
using borough::Angle;

using borough::operator""_deg;
using borough::operator""_hz;
using borough::operator""_m;
using borough::operator""_mps;
using borough::operator""_mps2;
using borough::operator""_s;
using borough::operator""_x;

// x is east and y is north.
using borough::Box;
using borough::Direction;
using borough::Offset;
using borough::Point;
using borough::Vector;
using borough::Velocity;

using borough::angle_of;
using borough::clamp_length;
using borough::cos;
using borough::cross;
using borough::direction_of;
using borough::distance;
using borough::dot;
using borough::left_of;
using borough::length;
using borough::nearest_on_segment;
using borough::segments_cross;
using borough::sin;
using borough::sqrt;
using borough::within;

// World::random() gives one: below(n), chance(share), between(a, b) and angle().
using borough::Purpose;
using borough::Random;

}  // namespace borough::game
