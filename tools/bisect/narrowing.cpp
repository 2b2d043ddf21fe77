#include "tools/bisect/narrowing.hpp"

#include "protocol/io/log.hpp"
#include "protocol/replication/messages.hpp"

namespace borough {
namespace {

// What can be found out about one party's tick.
class SideProbe {
public:
    SideProbe(const BisectSide& party, Tick tick, const Progress& progress)
        : party_(party), tick_(tick), progress_(progress) {
        if (!party.recorded) return;
        probe = party.recording.probe(tick);
        stored_ = probe.has_value();
        if (party.recording.has_checkpoint(tick)) end = sound(party.recording.checkpoint(tick));
    }

    // Tries the cheapest start first. Only the last is exact for a run that depends on something unsaved.
    // `before` is the state that both parties had at the tick before, which the first success fills in.
    void examine(std::span<const SystemHash> other_side, std::optional<Checkpoint>& before) {
        if (stored_) return;
        Recording& recording = party_.recording;
        const Checkpoint nearest = sound(recording.checkpoint(tick_ - 1));
        const auto from = [&](const Checkpoint& start) {
            return party_.simulator.start(recording.header(), &start) && repeat(start.tick, other_side, before);
        };
        if ((before && from(*before)) || from(nearest)) return;
        if (nearest.tick == recording.first_tick() && nearest.tick != 0) return;
        if (start_as_recorded(party_.simulator, recording)) repeat(recording.first_tick(), other_side, before);
    }

    std::optional<Checkpoint> state_at_later(Tick later) {
        Recording& recording = party_.recording;
        if (later > recording.last_tick()) return std::nullopt;
        if (party_.recorded && recording.has_checkpoint(later)) return sound(recording.checkpoint(later));
        if (!probe || stored_) return std::nullopt;
        run(tick_, later);
        Checkpoint state = party_.simulator.state();
        if (party_.recorded && state.hash != sound(recording.hash_at(later))) return std::nullopt;
        return state;
    }

    std::optional<Tick> next_checkpoint() const {
        const std::vector<Tick> ticks = party_.recording.checkpoint_ticks();
        const auto next = std::upper_bound(ticks.begin(), ticks.end(), tick_);
        return next != ticks.end() ? std::optional(*next) : std::nullopt;
    }

    std::string what_is_unknown() const {
        const std::string why = party_.recorded ? party_.recording.note(replication::unknown_note) : "";
        const char* missing = end ? "its state at the end of the tick is known, but not the system"
                                  : "its hash is known, but not its state or the system";
        const char* by_default = party_.recorded ? "this build makes another hash from the same inputs"
                                                 : "the same inputs gave it another hash the second time";
        return joined("tick ", tick_, " of ", party_.name, " cannot be reproduced (",
                      why.empty() ? by_default : printable(why), "), so ", missing);
    }

    std::optional<Probe> probe;
    std::optional<Checkpoint> end;
    Tick repeated_from = UINT32_MAX;

private:
    void run(Tick from, Tick to) {
        while (from < to) {
            const std::span<const TickRecord> ticks = sound(party_.recording.ticks_from(from + 1));
            from +=
                static_cast<Tick>(party_.simulator.run(ticks.first(std::min<size_t>(ticks.size(), to - from))).size());
            if (progress_) progress_(from, to);
        }
    }

    bool repeat(Tick from, std::span<const SystemHash> other_side, std::optional<Checkpoint>& before) {
        run(from, tick_ - 1);
        Checkpoint reached = before ? Checkpoint{} : party_.simulator.state();
        Probe made = party_.simulator.probe(sound(party_.recording.ticks_from(tick_)).front(), other_side);
        if (made.last_hash() != party_.hash) return false;
        probe = std::move(made);
        end = party_.simulator.state();
        repeated_from = from;
        if (!before) before = std::move(reached);
        return true;
    }

    const BisectSide& party_;
    Tick tick_;
    const Progress& progress_;
    bool stored_ = false;
};

void name_system(const Probe& a, const Probe& b, Findings& findings) {
    bool same_systems_so_far = true;
    for (size_t i = 0; i < a.hashes.size() && !findings.system; ++i) {
        const SystemHash& ours = a.hashes[i];
        same_systems_so_far = same_systems_so_far && i < b.hashes.size() && b.hashes[i].system == ours.system;
        const auto differs = [&](const SystemHash& theirs) { return theirs.system == ours.system && theirs != ours; };
        if (std::any_of(b.hashes.begin(), b.hashes.end(), differs)) findings.system = ours.system;
    }
    if (!same_systems_so_far || !findings.system) {
        findings.notes.emplace_back("the two do not run the same systems, and one that only one runs may be the cause");
    }
    if (findings.system == a.parted_after && findings.system == b.parted_after) {
        findings.causes = state_differences(a.state_then, b.state_then);
    }
}

void list_effects(const Checkpoint& a, const Checkpoint& b, Findings& findings) {
    findings.effects = state_differences(a.state, b.state);
    findings.effects.total -= std::erase_if(findings.effects.listed, [&](const FieldDifference& effect) {
        const std::vector<FieldDifference>& causes = findings.causes.listed;
        return std::any_of(causes.begin(), causes.end(), [&](auto& cause) { return cause.same_place(effect); });
    });
    // A cause that was too many to list cannot be told from an effect.
    const uint64_t unlisted = findings.causes.total - findings.causes.listed.size();
    findings.effects.total -= std::min(unlisted, findings.effects.total - findings.effects.listed.size());
}

void look_later(SideProbe& a, SideProbe& b, Findings& findings) {
    const std::optional<Tick> later = (a.end ? b : a).next_checkpoint();
    const std::optional<Checkpoint> in_a = later ? a.state_at_later(*later) : std::nullopt;
    const std::optional<Checkpoint> in_b = in_a ? b.state_at_later(*later) : std::nullopt;
    if (!in_b) return;
    findings.later_tick = later;
    findings.later = state_differences(in_a->state, in_b->state);
    if (findings.later.total == 0) findings.notes.push_back(joined("by tick ", *later, " the two agree again"));
}

}  // namespace

Result<uint64_t> start_as_recorded(Simulator& simulator, const Recording& recording) {
    if (recording.first_tick() == 0) return simulator.start(recording.header(), nullptr);
    const Checkpoint first = sound(recording.checkpoint(recording.first_tick()));
    return simulator.start(recording.header(), &first);
}

void narrow(const BisectSide& a, const BisectSide& b, Tick tick, const Progress& progress, Findings& findings) {
    findings.cause = Findings::Cause::state;
    findings.tick = tick;
    SideProbe first(a, tick, progress);
    SideProbe second(b, tick, progress);
    std::optional<Checkpoint> before;
    // Each keeps its state where its hashes leave the other's, so the first must go again once the second's are known.
    first.examine({}, before);
    second.examine(first.probe.value_or(Probe{}).hashes, before);
    // Going again also shows whether `before` is enough for the one that found it.
    if (first.probe) first.examine(second.probe.value_or(Probe{}).hashes, before);
    if (second.probe && !first.probe) second.examine({}, before);
    if (first.probe && second.probe) name_system(*first.probe, *second.probe, findings);
    for (const SideProbe* witness : {&first, &second}) {
        if (!witness->probe) findings.notes.push_back(witness->what_is_unknown());
    }
    if (first.end && second.end) {
        list_effects(*first.end, *second.end, findings);
    } else {
        look_later(first, second, findings);
    }

    const Tick needed = std::min({first.repeated_from, second.repeated_from, tick - 1});
    const bool from_before = before && needed == tick - 1;
    findings.repeats_from =
        from_before ? std::move(*before) : sound(a.recording.checkpoint(std::max(needed, a.recording.first_tick())));
    if (needed == tick - 1) return;
    findings.notes.push_back((first.repeated_from == needed ? a : b).name +
                             " makes the tick otherwise if it is loaded just before, so something that is not saved, "
                             "such as a cache, changes the result");
}

}  // namespace borough
