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
        {{61.6, 24.8}, {72, 15}, {72, -1}, {74, -1}, {82, 5}, {94.2, 6.5}, {93.3, 13.8}, {92.35, 20.7}, {92.2, 21.2},
         {92.65, 21.3}, {92.6, 22}, {93.15, 22.2}, {93.15, 23}, {93.4, 23.1}, {93.35, 24.05}, {94.15, 23.85},
         {94.31, 24.25}, {94.7, 25}, {95.2, 26.6}, {96.2, 27.25}, {97.2, 27.2}, {97.2, 28.3}, {95.5, 29.1}, {92, 27.8},
         {89.8, 28.3}, {88.9, 27.3}, {88.8, 28.1}, {88, 27.9}, {86.9, 28}, {86, 27.95}, {85.1, 28.35}, {82, 30.3}, {81, 30.2},
         {78.8, 31.3}, {79, 34.2}, {77.8, 35.5}, {75, 37}, {72.5, 36.8}, {71.3, 36.1}, {71.6, 35.1}, {71, 34.5},
         {71.1, 34.05}, {69.9, 34}, {70.2, 33.3}, {69.5, 33}, {69.3, 31.9}, {66.7, 31.2}, {66.4, 30.95}, {66.3, 29.8},
         {62.5, 29.4}, {60.9, 29.8}, {61.7, 28.7}, {62.8, 28.2}, {62.8, 27.25}, {63.2, 26.7}, {61.8, 26.2}},
        // Thailand
        {{97.5, 6.4}, {102.5, 6}, {102.92, 11.65}, {102.9, 11.85}, {102.7, 12.2}, {102.5, 12.7}, {102.33, 13.3},
         {102.35, 13.55}, {102.55, 13.6}, {102.55, 13.68}, {102.75, 13.8}, {102.95, 14.2}, {103.2, 14.33},
         {105.2, 14.33}, {105.52, 14.55}, {105.6, 15.3}, {105.63, 15.7}, {105.4, 16}, {105.05, 16.1}, {105.01, 16.25}, {104.74, 16.53},
         {104.75, 17}, {104.8, 17.4}, {104.6, 17.585}, {104.45, 17.65}, {104.24, 17.97}, {104, 18.32}, {103.65, 18.37},
         {103.3, 18.42}, {103.05, 18}, {102.75, 17.89}, {102.68, 17.82}, {102.61, 17.87}, {102.6, 17.96}, {102.1, 18.2},
         {101.75, 18.05}, {101.66, 17.9}, {101.55, 17.8}, {101.15, 17.47}, {100.97, 17.57}, {101.18, 18.05},
         {101.07, 18.45}, {101.33, 19.05}, {101.25, 19.6}, {100.5, 19.55}, {100.42, 19.75}, {100.57, 20.15},
         {100.42, 20.25}, {100.33, 20.39}, {100.12, 20.25}, {100.07, 20.37}, {99.95, 20.45}, {99.85, 20.44},
         {99.45, 20.35}, {99.5, 20.15}, {99.05, 20.1}, {99, 19.8}, {98, 19.7}, {97.4, 18.5}, {97.75, 17.8},
         {98.53, 16.8}, {98.53, 16.6}, {98.66, 16.3}, {98.9, 16.3}, {98.55, 15.35}, {98.2, 15.1}, {99.1, 13.9}, {99.15, 12.8},
         {99.6, 11.8}, {98.77, 10.7}, {98.76, 10.35}, {98.57, 9.95}, {97.5, 9.5}},
        // Malaysia, Singapore, Brunei, Indonesia, Timor-Leste, Australia, New Zealand and Papua New Guinea
        {{94.5, 6.4}, {94.5, -13}, {110, -48}, {180, -53}, {180, -27}, {160, -27}, {160, -13.5}, {168, -13}, {168, -1},
         {135, 2}, {130, 2.5}, {128, 5}, {124, 4.3}, {119.3, 4.4}, {119.3, 5.6}, {118.2, 6}, {117.3, 7.5}, {117, 7.5}, {108, 6.4}},
        // Southern and eastern Africa
        {{11.5, -17.3}, {15, -35.5}, {33, -35.5}, {41.2, -15}, {41.6, -1.7}, {41, -0.9}, {41, 2.8}, {41.3, 3.15},
         {41.9, 3.98}, {41.2, 3.94}, {40.8, 4.25}, {39.85, 3.85}, {39.5, 3.42}, {39.05, 3.53}, {38.1, 3.6}, {36.9, 4.45},
         {36, 4.45}, {34.4, 4.6}, {33.5, 3.75}, {32.4, 3.73}, {32.05, 3.57}, {31.8, 3.8}, {31.5, 3.67}, {31.15, 3.78},
         {30.85, 3.5}, {30.87, 2.9}, {30.75, 2.43}, {31.3, 2.1}, {30.45, 1.2}, {29.95, 0.8}, {29.7, 0.05}, {29.58, -0.9},
         {29.6, -1.39}, {29.83, -1.33}, {29.95, -1.47}, {30.35, -1.07}, {30.47, -1.06}, {30.83, -1.65}, {30.85, -2.3},
         {30.52, -2.4}, {30.42, -2.65}, {30.43, -2.88}, {30.83, -3}, {30.8, -3.27}, {30.45, -3.55}, {30.4, -3.8}, {30, -4.3},
         {29.75, -4.45}, {29.4, -4.45}, {29.6, -6}, {30.75, -8.2}, {28.9, -8.48}, {28.4, -9.25}, {28.68, -9.8},
         {28.6, -10.7}, {28.4, -11.6}, {29.05, -12.38}, {29.5, -12.42}, {29.8, -12.15}, {29.8, -13.45}, {29.6, -13.22},
         {29, -13.4}, {28.8, -13}, {28.55, -12.87}, {28.5, -12.65}, {28.35, -12.45}, {27.95, -12.35}, {27.8, -12.27},
         {27.55, -12.2}, {27.24, -11.8}, {27.2, -11.6}, {26.9, -11.97}, {26, -11.92}, {25.35, -11.6}, {25.3, -11.2}, {24.4, -11.45},
         {24, -10.9}, {24, -13}, {22, -13}, {22, -16.3}, {23.4, -17.63}, {21.4, -18.02}, {20.8, -18}, {19.75, -17.89},
         {18.9, -17.82}, {18.4, -17.39}, {14.2, -17.39}, {13.3, -16.98}},
        // Guyana and Suriname
        {{-61.4, 5.9}, {-60.7, 5.2}, {-60, 5.2}, {-60.1, 4.5}, {-59.7, 4.4}, {-59.55, 3.9}, {-59.82, 3.5}, {-59.81, 3.35},
         {-59.98, 2.7}, {-59.7, 1.8}, {-58.8, 1.2}, {-54.4, 2.3}, {-54, 3.5}, {-54.35, 4.05}, {-54.4, 4.25}, {-54.45, 4.9},
         {-54.35, 5.17}, {-54.04, 5.49}, {-53.95, 5.9}, {-59.8, 8.6}, {-60.7, 7.3}},
    };
    // clang-format on
    // West, south, east and north.
    constexpr std::array<GeoBox, 27> islands{{
        {-2.75, 49.1, -1.98, 49.76},   // Channel Islands
        {14.1, 35.7, 14.7, 36.15},     // Malta
        {32.1, 34.4, 34.7, 35.8},      // Cyprus
        {56.5, -21, 64, -16},          // Mauritius
        {46, -10.5, 57, -3.5},         // Seychelles
        {-15, -41, -5, -7},            // Saint Helena, Ascension and Tristan da Cunha
        {-62, -53, -57, -50.5},        // Falkland Islands
        {-38.5, -55, -35.5, -53.8},    // South Georgia
        {-65.1, 32.1, -64.5, 32.5},    // Bermuda
        {-79.4, 23.4, -72, 27.5},      // the Bahamas
        {-75.9, 21.5, -74.5, 23.4},    // their Ragged Islands
        {-74.5, 20.8, -70.9, 23.4},    // their south, and Turks and Caicos
        {-81.6, 19.1, -79.6, 19.9},    // Cayman Islands
        {-78.5, 17.6, -76.1, 18.6},    // Jamaica
        {-65.1, 17.6, -64.2, 18.8},    // Virgin Islands
        {-63.3, 18.14, -62.9, 18.35},  // Anguilla
        {-62.9, 16.6, -61.6, 17.43},   // Saint Kitts, Nevis, Montserrat and Antigua
        {-61.95, 17.5, -61.7, 17.8},   // Barbuda
        {-61.55, 15.15, -61.2, 15.7},  // Dominica
        {-61.85, 9.98, -59.3, 14.2},   // Saint Lucia to Barbados and Trinidad
        {176, -21, 180, -5},           // Fiji and Tuvalu
        {-180, -45, -171.2, -15},      // Tonga, and the east of Fiji and New Zealand
        {-173, -14.2, -171.2, -8},     // Samoa and Tokelau
        {-170.2, -22.5, -157, -18},    // Niue and the Cook Islands
        {166.5, -3, 177, 3.5},         // Nauru and western Kiribati
        {-131, -26, -124, -23},        // Pitcairn Islands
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
