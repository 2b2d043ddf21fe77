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
    for (const Handle handle : unchanged_) unchanged_states_[handle].last = tick_;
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

void ReceivedView::prefetch_after(const SeenEntity& entity) const {
    const auto ahead_by = [&](size_t handles) {
        return &entities_[std::min<size_t>(&entity - entities_.data() + handles, entities_.size() - 1)];
    };
    prefetch_bytes(ahead_by(12), sizeof(SeenEntity));
    const SeenEntity& later = *ahead_by(6);
    borough::prefetch(later.fields.data());
    // Drawing is a few ticks behind.
    const size_t recent = std::min<size_t>(later.earlier.size(), 3);
    prefetch_bytes(later.earlier.data() + later.earlier.size() - recent, recent * sizeof(ReceivedRecord));
}

bool ReceivedView::decode(const SnapshotDatagram& datagram, std::optional<OwnState>& own) {
    updates_.clear();
    unchanged_.clear();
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
        static_assert(static_cast<int>(ViewOp::same) == 0, "its code is a single one");
        const bool is_within_entry = link || fields;
        for (uint32_t run = is_within_entry ? 0 : in.get_ones(); run > 0; --run, ++handle) {
            if (handle >= unchanged_states_.size()) return false;
            const UnchangedState& unchanged = unchanged_states_[handle];
            if (unchanged.first <= baseline && baseline <= unchanged.last) {
                checksum += unchanged.checksum;
                unchanged_.push_back(static_cast<Handle>(handle));
            } else {
                read_update(in, ViewOp::same, static_cast<Handle>(handle), baseline, datagram.tick);
            }
        }
        const std::optional<ViewOp> known_op = op_of(in.get_unary(), ops_);
        if (!known_op) return false;
        const ViewOp op = *known_op;
        if (op == ViewOp::end) return resolve_updates(datagram.tick, checksum) && checksum == datagram.checksum;
        if (op == ViewOp::repeat) {
            if (handle >= unchanged_states_.size() || is_within_entry) return false;
            const UnchangedState& unchanged = unchanged_states_[handle];
            const bool has_it = unchanged.first <= unchanged.last && datagram.tick - unchanged.last <= repeat_window;
            if (has_it) unchanged_.push_back(static_cast<Handle>(handle));
            checksum += repeat_checksum(static_cast<Handle>(handle++));
        } else if (op == ViewOp::baseline) {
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
            Update& update = read_update(in, op, static_cast<Handle>(handle++), baseline, datagram.tick);
            update.link = std::exchange(link, std::nullopt);
            if (fields) update.fields = std::exchange(fields, std::nullopt);
        }
    }
    return false;
}

ReceivedView::Update& ReceivedView::read_update(BitReader& in, ViewOp op, Handle handle, Tick baseline, Tick tick) {
    Update& update = updates_.emplace_back(op, handle, baseline);
    if (handle < entities_.size()) prefetch_bytes(&entities_[handle], sizeof(SeenEntity));
    if (op == ViewOp::changed) update.change = read_change(in, tick);
    if (op == ViewOp::enter) {
        update.baseline = 0;
        update.fields.emplace();
        update.id = read_id(in);
        update.received_record.record = read_whole(in, tick);
        update.received_record.hash = record_hash(update.id, update.received_record.record);
    }
    return update;
}

// After all are read, so that the waits for their baselines overlap.
bool ReceivedView::resolve_updates(Tick tick, uint32_t& checksum) {
    for (const Update& update : updates_) {
        if (update.handle >= entities_.size() || entities_[update.handle].earlier.empty()) continue;
        prefetch_bytes(&entities_[update.handle].earlier.back(), 2 * sizeof(ReceivedRecord));
    }
    for (Update& update : updates_) {
        const bool has_baseline = update.op == ViewOp::same || update.op == ViewOp::changed;
        if (has_baseline && !resolve(update)) return false;
        ReceivedRecord& received = update.received_record;
        received.first = tick;
        received.link = update.link.value_or(received.link);
        checksum +=
            update.id ? entry_checksum(update.handle, received.hash, received.link) : leave_checksum(update.handle);
    }
    return true;
}

bool ReceivedView::resolve(Update& update) const {
    if (update.handle >= entities_.size()) return false;
    const SeenEntity& entity = entities_[update.handle];
    const ReceivedRecord& base = entity.received_record(entity.index_at(update.baseline));
    const Tick last = &base == &entity.newest ? unchanged_states_[update.handle].last : base.last;
    if (!entity.id || update.baseline < base.first || last < update.baseline) return false;
    update.id = entity.id;
    ReceivedRecord& received = update.received_record = base;
    if (update.op == ViewOp::same) return true;
    if (!apply_change(received.record, update.change, dt_)) return false;
    // A change is sent until it is acknowledged, so half of them are known already.
    const bool is_known = received.record == entity.newest.record;
    received.hash = is_known ? entity.newest.hash : record_hash(update.id, received.record);
    return true;
}

// The server never goes back to an earlier baseline.
void ReceivedView::drop_spent_records(SeenEntity& entity, Tick baseline) const {
    const Tick needed = std::min(baseline, tick_ - std::min(tick_, history_));
    std::vector<ReceivedRecord>& earlier = entity.earlier;
    const size_t spent = std::max<size_t>(entity.index_at(needed), earlier.size() + 1 >= max_baseline_depth ? 1 : 0);
    earlier.erase(earlier.begin(), earlier.begin() + static_cast<ptrdiff_t>(spent));
}

void ReceivedView::apply(Update& update) {
    if (update.handle >= entities_.size()) {
        entities_.resize(update.handle + size_t{1});
        unchanged_states_.resize(entities_.size());
    }
    SeenEntity& entity = entities_[update.handle];
    UnchangedState& unchanged = unchanged_states_[update.handle];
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

    if (!is_new && entity.newest.record == update.received_record.record &&
        entity.newest.link == update.received_record.link) {
        unchanged.last = tick_;
        return;
    }
    if (!is_new) {
        constexpr size_t usual_records = 8;
        std::vector<ReceivedRecord>& earlier = entity.earlier;
        earlier.reserve(usual_records);
        // Only when there is no room, as that reads them all.
        const bool is_full = earlier.size() == earlier.capacity() || earlier.size() + 1 >= max_baseline_depth;
        if (is_full) drop_spent_records(entity, update.baseline);
        earlier.push_back(entity.newest);
        earlier.back().last = unchanged.last;
    }
    entity.newest = update.received_record;
    unchanged = {tick_, tick_, entry_checksum(update.handle, update.received_record.hash, update.received_record.link),
                 entity.newest.record.prefab};
}

void ReceivedView::remove(Handle handle) {
    SeenEntity& entity = entities_[handle];
    if (entity.id) handle_of_slot_.erase(entity.id.slot);
    entity.id = {};
    entity.earlier.clear();
    unchanged_states_[handle] = {};
}

}  // namespace borough
