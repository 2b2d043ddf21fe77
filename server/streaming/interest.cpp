#include "server/streaming/interest.hpp"

#include <utility>

#include "sim/core/prefetch.hpp"

namespace borough {
namespace {

// Looking for newcomers costs more than following those in view.
constexpr Seconds search_interval = 0.1_s;

}  // namespace

void Interest::set_range(Metres radius, uint32_t most_entities) {
    if (radius != radius_) radius_ = reach_ = radius;
    most_entities_ = most_entities;
}

void Interest::update(Scene& scene, const Outlook& outlook) {
    const Point centre = outlook.centre;
    const Metres limit = leaving_distance(reach_);
    for (const Watched& watched : handles_) borough::prefetch(scene.tracks() + watched.id.slot);
    with_references_.clear();
    for (Watched& watched : handles_) {
        if (watched.state != Watched::State::present) continue;
        const Track& track = scene.track(watched.id.slot);
        if (track.id != watched.id || !within(centre, track.position, limit)) {
            watched = {.since = scene.tick(), .sent_at = watched.sent_at, .state = Watched::State::leaving};
        } else if (watched.link || track.names_others) {
            with_references_.push_back(static_cast<Handle>(&watched - handles_.data()));
        }
    }
    for (const Handle handle : with_references_) check_references(scene, outlook, handles_[handle]);
    if (scene.tick() < next_search_) return;
    const auto interval = static_cast<Tick>(std::max<int64_t>(divide_rounded(search_interval.raw, scene.dt().raw), 1));
    next_search_ = scene.tick() + interval - (scene.tick() + phase_) % interval;
    search(scene, centre);
}

void Interest::search(Scene& scene, Point centre) {
    std::span<Scene::Nearby> near = scene.find_near(centre, radius_);
    reach_ = radius_;
    if (near.size() > most_entities_) {
        const auto cut = near.begin() + most_entities_;
        std::nth_element(near.begin(), cut, near.end(),
                         [](const auto& a, const auto& b) { return a.distance_squared < b.distance_squared; });
        reach_ = {static_cast<int32_t>(integer_sqrt(static_cast<uint64_t>(cut->distance_squared)))};
        near = near.first(most_entities_);
    }

    // While they are set, marks give a slot's handle plus one.
    std::vector<uint16_t>& marks = scene.marks();
    for (size_t handle = 0; handle < handles_.size(); ++handle) {
        if (handles_[handle].id) marks[handles_[handle].id.slot] = static_cast<uint16_t>(handle + 1);
    }
    size_t unused = 0;
    for (const Scene::Nearby& found : near) {
        if (marks[found.slot] != 0) continue;
        while (unused < handles_.size() && handles_[unused].state != Watched::State::free) ++unused;
        if (unused == max_handles) break;
        if (unused == handles_.size()) handles_.emplace_back();
        handles_[unused] = {.id = scene.track(found.slot).id,
                            .since = scene.tick(),
                            .sent_at = scene.tick() - 1,
                            .state = Watched::State::present};
    }
    make_links(scene);
    for (const Watched& watched : handles_) {
        marks[watched.id.slot] = 0;
        if (watched.id) scene.expect(watched.id.slot);
    }
}

void Interest::check_references(Scene& scene, const Outlook& outlook, Watched& watched) {
    const Track& track = scene.track(watched.id.slot);
    if (watched.link && (track.link != watched.link || handles_[watched.link_handle].id != watched.link)) {
        watched.link = {};
        watched.link_since = scene.tick();
    }
    if (!track.names_others) return;
    const std::vector<EntityId>& named = scene.fields(watched.id.slot).named;
    uint8_t seen = 0;
    for (size_t i = 0; i < std::min(named.size(), max_named_entities); ++i)
        seen |= static_cast<uint8_t>(outlook.sees(scene.world(), named[i]) ? 1U << i : 0);
    if (std::exchange(watched.named, seen) != seen) watched.link_since = scene.tick();
}

// A client hears of a link only once it has acknowledged the entity at the other end.
void Interest::make_links(Scene& scene) {
    for (Watched& watched : handles_) {
        if (!watched.id || watched.link) continue;
        const EntityId wanted = scene.track(watched.id.slot).link;
        const uint16_t mark = wanted ? scene.marks()[wanted.slot] : 0;
        if (mark == 0 || handles_[mark - 1].id != wanted || handles_[mark - 1].baseline == 0) continue;
        watched.link = wanted;
        watched.link_handle = static_cast<Handle>(mark - 1);
        watched.link_since = scene.tick();
    }
}

void Interest::prefetch() const {
    constexpr size_t most_bytes = size_t{16} << 10;
    prefetch_bytes(handles_.data(), std::min(handles_.size() * sizeof(Watched), most_bytes));
}

void Interest::acknowledge(Tick tick, std::span<const HandleRun> runs) {
    for (const HandleRun run : runs) {
        for (Watched& watched : std::span(handles_).subspan(run.first, run.count)) {
            if (tick < watched.since) continue;
            if (watched.state == Watched::State::present) {
                watched.baseline = std::max(watched.baseline, tick);
            } else {
                watched.state = Watched::State::free;
            }
        }
    }
}

}  // namespace borough
