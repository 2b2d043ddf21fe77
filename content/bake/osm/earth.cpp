#include "content/bake/osm/earth.hpp"

#include "content/bake/geometry/shapes.hpp"

namespace borough::bake {
namespace {

constexpr double equator_radius = 6378137;
constexpr double eccentricity_squared = 6.69437999014e-3;

Vec meridian_position(double latitude) {
    const Vec up = heading(latitude * degree);
    const double radius = equator_radius / std::sqrt(1 - eccentricity_squared * up.y * up.y);
    return {radius * up.x, radius * (1 - eccentricity_squared) * up.y};
}

// Longitude and latitude.
Shape left_hand_lands() {
    // clang-format off
    Shape lands{
        // Britain and Ireland
        {{-11, 49.7}, {-2, 50}, {1, 50.6}, {1.6, 51.1}, {2.4, 52}, {2, 61.2}, {-4, 61}, {-11, 58}},
        // Japan
        {{122.7, 23.9}, {132, 24}, {143, 24}, {146, 43.4}, {145.35, 43.6}, {145.4, 44.5}, {142, 45.7}, {140.5, 45.7},
         {138, 40}, {132.5, 36.6}, {129.2, 34.8}, {127.8, 32.5}, {122.7, 25}},
        // Hong Kong and Macau
        {{113.82, 22.13}, {114.45, 22.13}, {114.45, 22.56}, {114.22, 22.55}, {114.16, 22.56}, {114.11, 22.53},
         {114.05, 22.5}, {113.95, 22.47}, {113.85, 22.4}},
        {{113.55, 22.1}, {113.6, 22.1}, {113.6, 22.215}, {113.533, 22.215}, {113.528, 22.18}, {113.548, 22.15}},
        // Pakistan, India, Nepal, Bhutan, Bangladesh, Sri Lanka and the Maldives
        {{61.6, 24.8}, {72, 15}, {72, -1}, {82, 5}, {94.2, 6.5}, {93.3, 13.8}, {92.3, 20.7}, {92.6, 22}, {93.2, 22.2},
         {93.4, 24}, {94.2, 23.9}, {95.2, 26.6}, {97.2, 27.2}, {97.2, 28.3}, {95.5, 29.1}, {92, 27.8}, {89.8, 28.3},
         {88, 27.9}, {86, 28}, {82, 30.3}, {81, 30.2}, {78.8, 31.3}, {79, 34.2}, {77.8, 35.5}, {75, 37}, {72.5, 36.8},
         {71.3, 36.1}, {71.6, 35.1}, {71, 34}, {69.9, 34}, {70.2, 33.3}, {69.3, 31.9}, {66.4, 31}, {66.3, 29.8},
         {62.5, 29.4}, {60.9, 29.8}, {62.8, 28.2}, {63.2, 26.7}, {61.8, 26.2}},
        // Thailand
        {{97.5, 6.4}, {102.5, 6}, {102.9, 11.7}, {102.35, 13.55}, {103.1, 14.3}, {105.2, 14.3}, {105.6, 15.7},
         {104.74, 16.5}, {104.8, 17.4}, {103.95, 18.32}, {103.3, 18.4}, {102.75, 17.89}, {102.6, 17.85}, {102.1, 18.2},
         {101, 17.5}, {101.25, 19.55}, {100.5, 19.6}, {100.4, 20.25}, {99.9, 20.44}, {98, 19.7}, {97.4, 18.5},
         {98.53, 16.7}, {98.8, 16.1}, {98.2, 15.1}, {99.1, 13.9}, {99.6, 11.8}, {98.55, 10}},
        // Malaysia, Singapore, Brunei, Indonesia, Timor-Leste, Australia, New Zealand and Papua New Guinea
        {{94.5, 6.4}, {94.5, -13}, {110, -48}, {180, -53}, {180, -27}, {160, -27}, {160, -13.5}, {168, -13}, {168, -1},
         {135, 2}, {128, 5}, {124, 4.3}, {119.3, 4.4}, {119.3, 5.6}, {117, 7.5}, {108, 6.4}},
        // Southern and eastern Africa
        {{11.5, -17.3}, {15, -35.5}, {33, -35.5}, {41.2, -15}, {41.6, -1.7}, {41, -0.9}, {41, 2.8}, {41.9, 4},
         {39.5, 3.5}, {36, 4.5}, {34.3, 4.7}, {33.3, 3.75}, {30.85, 3.5}, {30.8, 2.4}, {31.3, 2.1}, {29.9, 0.6},
         {29.6, -1.4}, {30.45, -1.05}, {30.85, -2.3}, {30.5, -2.5}, {30.8, -3.2}, {29.5, -4.5}, {29.6, -6},
         {30.6, -8.2}, {28.9, -8.5}, {28.4, -11.6}, {29.8, -12.2}, {29.7, -13.4}, {28.9, -13.3}, {27.8, -12.25},
         {25.3, -11.5}, {24, -10.9}, {24, -13}, {22, -13}, {22, -16.3}, {23.4, -17.6}, {21, -18}, {19.7, -17.85},
         {18.4, -17.4}},
        // Guyana and Suriname
        {{-61.4, 5.9}, {-59.7, 4.4}, {-59.9, 2.3}, {-58.8, 1.2}, {-54.4, 2.3}, {-54.4, 4.9}, {-53.95, 5.9},
         {-59.8, 8.6}, {-60.7, 7.3}},
    };
    // clang-format on
    // West, south, east and north.
    constexpr std::array<GeoBox, 24> islands{{
        {-2.75, 49.1, -1.98, 49.76},   // Channel Islands
        {14.1, 35.7, 14.7, 36.15},     // Malta
        {32.1, 34.4, 34.7, 35.8},      // Cyprus
        {56.5, -21, 64, -19},          // Mauritius
        {46, -10.5, 57, -3.5},         // Seychelles
        {-15, -41, -5, -7},            // Saint Helena, Ascension and Tristan da Cunha
        {-62, -53, -57, -50.5},        // Falkland Islands
        {-65.1, 32.1, -64.5, 32.5},    // Bermuda
        {-79.4, 23.4, -72, 27.5},      // the Bahamas
        {-74.5, 20.8, -70.9, 23.4},    // their south, and Turks and Caicos
        {-81.6, 19.1, -79.6, 19.9},    // Cayman Islands
        {-78.5, 17.6, -76.1, 18.6},    // Jamaica
        {-65.1, 17.6, -64.2, 18.8},    // Virgin Islands
        {-63.3, 18.14, -62.9, 18.35},  // Anguilla
        {-62.9, 16.6, -61.6, 17.43},   // Saint Kitts, Nevis, Montserrat and Antigua
        {-61.95, 17.5, -61.7, 17.8},   // Barbuda
        {-61.55, 15.15, -61.2, 15.7},  // Dominica
        {-61.85, 9.98, -59.3, 14.2},   // Saint Lucia to Barbados and Trinidad
        {176.5, -21, 180, -5},         // Fiji and Tuvalu
        {-180, -45, -171.2, -15},      // Tonga, and the east of Fiji and New Zealand
        {-173, -14.2, -171.2, -8},     // Samoa and Tokelau
        {-170.2, -22.5, -157, -18},    // Niue and the Cook Islands
        {166.5, -3, 177, 3.5},         // Nauru and western Kiribati
        {-161, 1.5, -157, 5},          // eastern Kiribati
    }};
    for (const GeoBox& box : islands) lands.push_back(Bounds{{box.west, box.south}, {box.east, box.north}}.ring());
    return lands;
}

}  // namespace

TangentPlane::TangentPlane(GeoPoint origin)
    : origin_(origin), up_(heading(origin.latitude * degree)), position_(meridian_position(origin.latitude)) {}

Vec TangentPlane::place(GeoPoint p) const {
    const Vec own = meridian_position(p.latitude);
    const Vec turn = heading((p.longitude - origin_.longitude) * degree);
    const Vec offset = Vec{own.x * turn.x, own.y} - position_;
    // The far side of the earth would otherwise fold back onto the map.
    if (dot(offset, up_) < -equator_radius) return {equator_radius, equator_radius};
    return {own.x * turn.y, cross(up_, offset)};
}

GeoPoint TangentPlane::roughly_at(Vec p) const {
    const auto to_seven_decimals = [](double degrees) { return std::round(degrees * 1e7) / 1e7; };
    return {to_seven_decimals(std::remainder(origin_.longitude + p.x / std::max(position_.x, 1.0) / degree, 360)),
            to_seven_decimals(std::clamp(origin_.latitude + p.y / length(position_) / degree, -90.0, 90.0))};
}

Side driving_side(GeoPoint p) {
    const Shape lands = left_hand_lands();
    const auto holds = [&](const Line& land) { return contains({land}, {p.longitude, p.latitude}); };
    return std::any_of(lands.begin(), lands.end(), holds) ? Side::left : Side::right;
}

bool driving_side_is_doubtful(GeoPoint p) {
    constexpr double roughness = 0.8;  // degrees
    const Vec at{p.longitude, p.latitude};
    for (const Line& land : left_hand_lands()) {
        if (Polyline(closed(land)).project(at).gap < roughness) return true;
    }
    return false;
}

}  // namespace borough::bake
