#include "tools/viewer/server_window.hpp"

#include "sim/state/digest.hpp"
#include "tools/viewer/world_view.hpp"

namespace borough::viewer {
namespace {

constexpr uint32_t reports_per_second = 5;

}  // namespace

void ServerWindow::Pane::look(const Viewpoint& viewpoint, JsonObject& head) {
    const std::scoped_lock lock(mutex_);
    wanted_ = viewpoint;
    head.set("insight", insight_).set("server", server_);
}

std::shared_ptr<ServerWindow::Pane> ServerWindow::open() {
    const std::scoped_lock lock(mutex_);
    auto pane = std::make_shared<Pane>();
    panes_.push_back(pane);
    return pane;
}

void ServerWindow::report(const World& world, uint64_t hash, FunctionRef<JsonObject()> describe) {
    // The tick waits for no page: one that holds a lock gets the next report.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return;
    std::erase_if(panes_, [](const std::weak_ptr<Pane>& pane) { return pane.expired(); });
    for (uint32_t i = 0; i < panes_.size(); ++i) {
        const std::shared_ptr<Pane> pane = panes_[i].lock();
        if (!pane || (world.tick() + i) % (world.tick_rate() / reports_per_second) != 0) continue;
        const std::unique_lock held(pane->mutex_, std::try_to_lock);
        if (!held || !pane->wanted_) continue;
        pane->insight_ = insight_into(world, *std::exchange(pane->wanted_, std::nullopt));
        pane->server_ = describe().set("tick", world.tick()).set("hash", hash_text(hash));
    }
}

}  // namespace borough::viewer
