// Random ground, judged by a flood fill that shares no code with the sim.

#include <random>

#include "tests/sim/city/obstacles.hpp"

namespace borough::test {
namespace {

// A rectangle with rounded corners: a wall has no width, and a circle no length either.
struct Solid {
    double x, y, turn, half_length, half_width, rounding;
    double cosine = std::cos(turn);
    double sine = std::sin(turn);

    double gap_to(double px, double py) const {
        const double along = std::abs((px - x) * cosine + (py - y) * sine);
        const double aside = std::abs((py - y) * cosine - (px - x) * sine);
        return std::hypot(std::max(along - half_length, 0.0), std::max(aside - half_width, 0.0)) - rounding;
    }
};

// A rough ring round the goal, with clutter inside and out.
class RandomGround {
public:
    explicit RandomGround(uint32_t seed) : random_(seed) {
        radius = std::array{0.25, 0.25, 0.45, 0.8}.at(seed % 4);
        goal_x = draw(-70, 70);
        goal_y = draw(-70, 70);
        const double bearing = draw(0, 6.28);
        start_x = goal_x + 14 * std::cos(bearing);
        start_y = goal_y + 14 * std::sin(bearing);
        if (seed % 3 == 0) {
            std::swap(start_x, goal_x);
            std::swap(start_y, goal_y);
        }
        centre_x_ = seed % 3 == 0 ? start_x : goal_x;
        centre_y_ = seed % 3 == 0 ? start_y : goal_y;
        const int in_ring = 6 + static_cast<int>(draw(0, 8));
        for (int i = 0; i < in_ring; ++i) {
            const double angle = 6.283 * i / in_ring;
            add(centre_x_ + 7 * std::cos(angle), centre_y_ + 7 * std::sin(angle), angle + 1.57 + draw(-0.3, 0.3));
        }
        for (int i = 0; i < 14; ++i) add(centre_x_ + draw(-13, 13), centre_y_ + draw(-13, 13), draw(0, 6.28));
        scenario += entity("pedestrian", "p", start_x, start_y, "body.radius = " + std::to_string(radius));
        measure_gaps();
    }

    bool has_way_for(double body_radius) const {
        std::vector<uint8_t> seen(gaps_.size());
        std::vector<int> open{square_at(start_x, start_y)};
        while (!open.empty()) {
            const int square = open.back();
            open.pop_back();
            for (const int next : {square - 1, square + 1, square - side, square + side}) {
                if (next < 0 || next >= side * side || seen[next] != 0 || gaps_[next] < body_radius) continue;
                seen[next] = 1;
                open.push_back(next);
            }
        }
        return seen.at(square_at(goal_x, goal_y)) != 0;
    }

    double radius, start_x, start_y, goal_x, goal_y;
    std::string scenario;

private:
    static constexpr double step = 0.08;
    static constexpr int side = 480;

    double draw(double low, double high) {
        return low + (high - low) * (static_cast<double>(random_()) / 4294967296.0);
    }
    static int line_at(double from_centre) { return static_cast<int>(std::lround(from_centre / step)) + side / 2; }
    int square_at(double x, double y) const { return line_at(y - centre_y_) * side + line_at(x - centre_x_); }

    void add(double x, double y, double turn) {
        const std::string name = "s" + std::to_string(solids_.size());
        const double kind = draw(0, 4);
        const double size = draw(1.5, 2.6);
        const double degrees = turn * 57.29578;
        Solid solid{x, y, turn, 2.2, 0.9, 0};
        std::string text = parked_car(name, x, y, degrees);
        if (kind < 1) {
            solid = {x, y, turn, size, 0, 0};
            text = wall(x - size * std::cos(turn), y - size * std::sin(turn), x + size * std::cos(turn),
                        y + size * std::sin(turn));
        } else if (kind < 2) {
            solid = {x, y, turn, size, 0.2, 0};
            text = entity("obstacle", name, x, y, box_keys(size * 2, 0.4, degrees));
        } else if (kind < 2.6) {
            solid = {x, y, 0, 0, 0, size * 0.7};
            text =
                entity("obstacle", name, x, y, "body.shape = \"circle\";body.radius = " + std::to_string(size * 0.7));
        }
        if (solid.gap_to(start_x, start_y) < radius + 0.3 || solid.gap_to(goal_x, goal_y) < radius + 0.3) return;
        solids_.push_back(solid);
        scenario += text;
    }

    void measure_gaps() {
        constexpr int reach = 50;
        gaps_.assign(size_t{side} * side, 1);
        for (const Solid& solid : solids_) {
            const int column = line_at(solid.x - centre_x_);
            const int row = line_at(solid.y - centre_y_);
            for (int j = row - reach; j <= row + reach; ++j) {
                for (int i = column - reach; i <= column + reach; ++i) {
                    double& gap = gaps_.at(j * side + i);
                    gap = std::min(
                        gap, solid.gap_to(centre_x_ + (i - side / 2.0) * step, centre_y_ + (j - side / 2.0) * step));
                }
            }
        }
    }

    std::mt19937 random_;
    double centre_x_, centre_y_;
    std::vector<Solid> solids_;
    std::vector<double> gaps_;
};

}  // namespace

TEST_CASE("obstacles: on random ground a walker arrives if a way is wide enough, and fails soon if none is") {
    const char* asked = std::getenv("BOROUGH_FIELDS");
    const uint32_t fields = asked != nullptr ? static_cast<uint32_t>(std::stoul(asked)) : 60;
    uint32_t open = 0;
    uint32_t shut = 0;
    for (uint32_t seed = 0; seed < fields; ++seed) {
        const RandomGround field(seed);
        INFO("seed ", seed, ", to [", field.goal_x, ", ", field.goal_y, "]");
        Town town(field.scenario, seed, trials.at(seed % 5 % 3).tick_rate);
        send_to(town, field.goal_x, field.goal_y, seed % 7 < 2);
        const bool arrives = gets_there(town, 50);
        CHECK(task_has_ended(town));
        // The baked mesh is for a body of 0.3 m, and the grid is good to about a step.
        if (field.has_way_for(std::max(field.radius, 0.3) + 0.1)) {
            ++open;
            CHECK(arrives);
        } else if (!field.has_way_for(field.radius - 0.08)) {
            ++shut;
            CHECK(!arrives);
            CHECK(town.time() < 5.5);
        }
    }
    MESSAGE(open, " open and ", shut, " shut of ", fields);
    CHECK(open > fields / 4);
    CHECK(shut > fields / 4);
}

}  // namespace borough::test
