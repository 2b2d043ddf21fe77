#include "protocol/snapshot/received_view.hpp"

#include <utility>

namespace borough {

ReceivedView::Outcome ReceivedView::accept(const SnapshotDatagram& datagram) {
    const auto ahead = static_cast<int32_t>(datagram.sequence - acks_.newest);
    const bool is_repeat = acks_.mask != 0 && ahead <= 0 && (ahead <= -64 || (acks_.mask >> -ahead & 1) != 0);
    if (datagram.tick < tick_ || is_repeat) return Outcome::stale;

    std::optional<OwnState> own;
    if (!decode(datagram, own)) return Outcome::mismatch;
    tick_ = datagram.tick;
    own_ = own;
    for (Update& update : updates_) apply(update);
    if (ahead > 0 || acks_.mask == 0) {
        acks_ = {datagram.sequence, (ahead > 0 && ahead < 64 ? acks_.mask << ahead : 0) | 1};
    } else {
        acks_.mask |= uint64_t{1} << -ahead;
    }
    return Outcome::applied;
}

const SeenEntity* ReceivedView::find(EntityId id) const {
    const auto found = handle_of_slot_.find(id.slot);
    return found != handle_of_slot_.end() && entities_[found->second].id == id ? &entities_[found->second] : nullptr;
}

bool ReceivedView::decode(const SnapshotDatagram& datagram, std::optional<OwnState>& own) {
    updates_.clear();
    BitReader in(datagram.bits);
    uint32_t checksum = datagram.tick;
    if (in.get_flag()) {
        own = read_own(in, datagram.tick);
        checksum += own_checksum(*own);
    }
    uint32_t handle = 0;
    Tick baseline = 0;
    std::optional<EntityId> link;
    std::optional<Bytes> fields;
    while (!in.failed()) {
        const auto op = static_cast<ViewOp>(in.get_unary());
        if (op >= ViewOp::end) return op == ViewOp::end && checksum == datagram.checksum;
        if (op == ViewOp::baseline) {
            baseline = in.within<Tick>(int64_t{datagram.tick} - in.get_unsigned(baseline_order) - 1, 1, UINT32_MAX);
        } else if (op == ViewOp::skip) {
            handle = in.within<uint32_t>(int64_t{handle} + in.get_unsigned(skip_order) + 1, 0, max_handles);
        } else if (op == ViewOp::link) {
            const auto code = in.within<size_t>(in.get_unsigned(link_order), 0, static_cast<int64_t>(entities_.size()));
            link = code == 0 ? EntityId{} : entities_[code - 1].id;
        } else if (op == ViewOp::fields) {
            fields.emplace(in.within<size_t>(in.get_unsigned(fields_order), 0, max_entity_field_bytes));
            for (uint8_t& byte : *fields) byte = static_cast<uint8_t>(in.get(8));
            checksum += fields_checksum(*fields);
        } else {
            if (handle >= max_handles) return false;
            Update& update = updates_.emplace_back(Update{static_cast<Handle>(handle++), {}, baseline});
            if (op != ViewOp::leave && !read_entry(in, op, update, datagram.tick)) return false;
            if (link) update.sighting.link = *link;
            link.reset();
            if (fields) update.fields = std::exchange(fields, {});
            checksum += update.id ? entry_checksum(update.handle, update.sighting.hash, update.sighting.link)
                                  : leave_checksum(update.handle);
        }
    }
    return false;
}

bool ReceivedView::read_entry(BitReader& in, ViewOp op, Update& update, Tick tick) const {
    Sighting& sighting = update.sighting;
    if (op == ViewOp::enter) {
        update.baseline = 0;
        update.fields.emplace();
        update.id = read_id(in);
        sighting.record = read_whole(in, tick);
    } else {
        if (update.handle >= entities_.size()) return false;
        const SeenEntity& entity = entities_[update.handle];
        const Sighting* base = &entity.sighting(entity.index_at(update.baseline));
        if (!entity.id || update.baseline < base->first || base->last < update.baseline) return false;
        update.id = entity.id;
        sighting = *base;
        if (op == ViewOp::changed) sighting.record = read_change(in, base->record, tick, dt_);
    }
    if (op != ViewOp::same) sighting.hash = record_hash(update.id, sighting.record);
    sighting.first = sighting.last = tick;
    return true;
}

void ReceivedView::apply(Update& update) {
    if (update.handle >= entities_.size()) entities_.resize(update.handle + size_t{1});
    SeenEntity& entity = entities_[update.handle];
    const bool is_new = entity.id != update.id;
    if (is_new) {
        remove(update.handle);
        if (!update.id) return;
        // Word that the slot's last holder left may have been lost.
        if (const auto held = handle_of_slot_.find(update.id.slot); held != handle_of_slot_.end()) remove(held->second);
        handle_of_slot_[update.id.slot] = update.handle;
        entity.id = update.id;
    }
    if (!update.id) return;
    if (update.fields) entity.fields = std::move(*update.fields);

    if (!is_new && entity.newest.record == update.sighting.record && entity.newest.link == update.sighting.link) {
        entity.newest.last = tick_;
        return;
    }
    if (!is_new) {
        // The server never goes back to an earlier baseline.
        const Tick needed = std::min(update.baseline, tick_ - std::min(tick_, history_));
        std::vector<Sighting>& earlier = entity.earlier;
        const size_t spent =
            std::max<size_t>(entity.index_at(needed), earlier.size() + 1 >= max_baseline_depth ? 1 : 0);
        earlier.erase(earlier.begin(), earlier.begin() + static_cast<ptrdiff_t>(spent));
        earlier.push_back(entity.newest);
    }
    entity.newest = update.sighting;
}

void ReceivedView::remove(Handle handle) {
    SeenEntity& entity = entities_[handle];
    if (entity.id) handle_of_slot_.erase(entity.id.slot);
    entity.id = {};
    entity.earlier.clear();
}

}  // namespace borough
