#include "tools/bisect/bisect.hpp"

#include <utility>

#include "protocol/io/log.hpp"
#include "protocol/replication/messages.hpp"
#include "tools/replay/describe.hpp"

namespace borough {
namespace {

void note_makers(const Origin& a, const Origin& b, Findings& findings) {
    if (maker_text(a) != maker_text(b)) {
        findings.notes.push_back(findings.a + " is " + maker_text(a));
        findings.notes.push_back(findings.b + " is " + maker_text(b));
    }
    if (a.rules != b.rules) {
        findings.notes.push_back(joined("the rules differ, so the hashes may well: ", findings.a, " has ",
                                        rules_text(a.rules), " and ", findings.b, " has ", rules_text(b.rules)));
    }
    if (std::string unlike = registry_difference(a, findings.a, b, findings.b); !unlike.empty()) {
        findings.notes.push_back(std::move(unlike));
    }
}

std::unique_ptr<Simulator> new_simulator(const Playback& playback, const Simulators& simulators,
                                         Reloading reloading = Reloading::never) {
    return simulators ? simulators({reloading}) : local_simulator(playback.registry, playback.executor, reloading);
}

void require_whole(const Recording& recording) {
    if (recording.broken()) throw BadInput(recording.broken()->message);
}

void differ_from_the_start(const Replayed<Checkpoint>& a, const Replayed<Checkpoint>& b, Findings& findings) {
    findings.cause = Findings::Cause::state;
    findings.tick = findings.first;
    findings.notes.emplace_back(findings.first == 0
                                    ? "the same set-up gave different worlds, before any system ran"
                                    : "that is the first tick that both have, so they may have parted earlier");
    if (a && b) {
        findings.effects = state_differences(a->state, b->state);
    } else {
        findings.notes.push_back("a state at that tick cannot be reproduced: " + (a ? b : a).error().message);
    }
}

// Feeds two simulators the same inputs. `findings` comes with the names of both.
Findings bisect_simulators(Recording& recording, Simulator& other, const Playback& playback,
                           const Simulators& simulators, Findings findings) {
    const std::unique_ptr<Simulator> ours = local_simulator(playback.registry, playback.executor);
    const std::unique_ptr<Simulator> ours_afresh = new_simulator(playback, simulators);
    findings.first = recording.first_tick();
    findings.last = recording.last_tick();
    note_makers(ours->origin(), other.origin(), findings);
    const uint64_t first_hash = start_as_recorded(*ours, recording).or_throw();
    if (first_hash != start_as_recorded(other, recording).or_throw()) {
        differ_from_the_start(ours->state(), other.state(), findings);
        findings.repeats_from = recording.checkpoint(findings.first).or_throw();
        return findings;
    }

    // Under other rules the recorded hashes say nothing.
    const bool comparable = static_cast<bool>(check_rules(recording, playback));
    std::optional<std::pair<Tick, uint64_t>> left_recording;
    if (comparable && first_hash != recording.hash_at(findings.first).or_throw())
        left_recording = {findings.first, first_hash};
    for (Tick tick = findings.first; tick < findings.last;) {
        const std::span<const TickRecord> ticks = recording.ticks_from(tick + 1).or_throw();
        const std::vector<uint64_t> a = ours->run(ticks);
        const std::vector<uint64_t> b = other.run(ticks);
        for (size_t i = 0; i < a.size(); ++i) {
            ++tick;
            if (a[i] == b[i]) {
                if (comparable && !left_recording && a[i] != ticks[i].hash) left_recording = {tick, a[i]};
                continue;
            }
            if (left_recording) {
                findings.notes.push_back(
                    joined("both already differ from the recording at tick ", left_recording->first));
            } else if (comparable) {
                const std::string& alike = a[i] == ticks[i].hash ? findings.a : findings.b;
                const bool either = a[i] == ticks[i].hash || b[i] == ticks[i].hash;
                findings.notes.push_back("the recording agrees with " + (either ? alike : "neither"));
            }
            narrow({findings.a, recording, *ours_afresh, a[i]}, {findings.b, recording, other, b[i]}, tick,
                   playback.on_progress, findings);
            return findings;
        }
        if (playback.on_progress) playback.on_progress(tick, findings.last);
    }
    require_whole(recording);
    if (!left_recording) return findings;

    const auto [tick, hash] = *left_recording;
    findings.notes.push_back(findings.a + " and " + findings.b + " agree with each other throughout");
    findings.notes.push_back("the recording was made by " + maker_text(recording.header().origin));
    findings.b = std::exchange(findings.a, "the recording");
    if (tick == findings.first) {
        start_as_recorded(*ours_afresh, recording).or_throw();
        differ_from_the_start(recording.checkpoint(tick), ours_afresh->state(), findings);
    } else {
        narrow({findings.a, recording, other, recording.hash_at(tick).or_throw(), true},
               {findings.b, recording, *ours_afresh, hash}, tick, playback.on_progress, findings);
    }
    return findings;
}

}  // namespace

Findings bisect_recordings(const NamedRecording& a, const NamedRecording& b, const Playback& playback,
                           const Simulators& simulators) {
    Findings findings{a.name, b.name, std::max(a.recording.first_tick(), b.recording.first_tick()),
                      std::min(a.recording.last_tick(), b.recording.last_tick())};
    const auto range_of = [](const NamedRecording& side) {
        return joined(side.name, " has ticks ", side.recording.first_tick(), " to ", side.recording.last_tick());
    };
    if (findings.first > findings.last)
        throw BadInput(range_of(a) + " and " + range_of(b) + ", so there is none to compare");
    const RecordingHeader& header_a = a.recording.header();
    const RecordingHeader& header_b = b.recording.header();
    note_makers(header_a.origin, header_b.origin, findings);

    const bool same_start =
        a.recording.hash_at(findings.first).or_throw() == b.recording.hash_at(findings.first).or_throw();
    if (!same_start || header_a.map->hash() != header_b.map->hash()) {
        findings.causes = header_differences(header_a, header_b);
        if (findings.causes.total > 0) {
            findings.cause = Findings::Cause::setup;
        } else {
            differ_from_the_start(checkpoint_at(a.recording, findings.first, playback),
                                  checkpoint_at(b.recording, findings.first, playback), findings);
        }
        return findings;
    }
    for (Tick tick = findings.first + 1; tick <= findings.last; ++tick) {
        const std::span<const TickRecord> ticks_of_a = a.recording.ticks_from(tick).or_throw();
        const std::span<const TickRecord> ticks_of_b = b.recording.ticks_from(tick).or_throw();
        const TickRecord& in_a = ticks_of_a.front();
        const TickRecord& in_b = ticks_of_b.front();
        if (in_a == in_b) continue;
        if (in_a.inputs != in_b.inputs) {
            findings.cause = Findings::Cause::inputs;
            findings.tick = tick;
            findings.causes = input_differences(in_a.inputs, in_b.inputs);
        } else {
            const std::unique_ptr<Simulator> first = new_simulator(playback, simulators);
            const std::unique_ptr<Simulator> second = new_simulator(playback, simulators);
            narrow({a.name, a.recording, *first, in_a.hash, true}, {b.name, b.recording, *second, in_b.hash, true},
                   tick, playback.on_progress, findings);
        }
        return findings;
    }
    require_whole(a.recording);
    require_whole(b.recording);
    if (a.recording.first_tick() != b.recording.first_tick() || a.recording.last_tick() != b.recording.last_tick()) {
        findings.notes.push_back(range_of(a) + ", and " + range_of(b));
    }
    return findings;
}

Findings bisect_evidence(Recording& server, Recording& replica, const Playback& playback,
                         const Simulators& simulators) {
    for (const Recording* side : {&server, &replica}) {
        if (const std::optional<Fault> damage = side->find_damage()) throw BadInput(damage->message);
        if (side->truncated()) throw BadInput("the evidence is truncated");
    }
    Findings findings = bisect_recordings({"the server", server}, {"the replica", replica}, playback, simulators);
    if (const std::string result = replica.note(replication::vote_result_note); !result.empty()) {
        findings.notes.insert(findings.notes.begin(), printable(result));
    }
    return findings;
}

Findings bisect_against(Recording& recording, Simulator& other, const Playback& playback,
                        const Simulators& simulators) {
    return bisect_simulators(recording, other, playback, simulators, {"this build", "the other build"});
}

Findings bisect_restoring(Recording& recording, const Playback& playback, const Simulators& simulators) {
    const std::unique_ptr<Simulator> other = new_simulator(playback, simulators, Reloading::each_tick);
    return bisect_simulators(recording, *other, playback, simulators, {"the running world", "the restored world"});
}

}  // namespace borough
