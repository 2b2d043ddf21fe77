#include "sim/world/checkpoint.hpp"

#include "sim/state/digest.hpp"
#include "sim/world/registry.hpp"

namespace borough {
namespace {

constexpr size_t hash_piece_bytes = size_t{64} * 1024;

struct HashScratch {
    std::vector<ByteView> pieces;
    std::vector<uint64_t> digests;
};

// Systems rely on these without checking.
Status check_components(const World& world) {
    const Registry& registry = world.registry();
    for (const TableInfo& info : registry.tables()) {
        if (info.storage == Storage::rows) continue;
        const Table& table = world.tables()[registry.index_of(info)];
        const auto each_owner = [&](auto holds) {
            for (uint32_t row = 0; row < table.size(); ++row) {
                if (table.row_of(table.slot_of(row)) == row && !holds(table.slot_of(row))) return false;
            }
            return true;
        };
        const std::string name(info.schema->name);
        if (info.storage == Storage::by_slot && table.size() != world.slot_count())
            return Error{name + " lacks a row for each slot"};
        if (!each_owner([&](Slot slot) { return static_cast<bool>(world.id_of(slot)); })) {
            return Error{name + " has a row for an entity that does not exist"};
        }
        for (const std::string_view needed : info.needs) {
            const Table& other = world.tables()[registry.index_of(*registry.find_labelled(needed))];
            if (!each_owner([&](Slot slot) { return other.row_of(slot) != no_row; })) {
                return Error{"an entity has " + name + " without " + std::string(needed)};
            }
        }
    }
    return {};
}

}  // namespace

uint64_t hash_of(const World& world) {
    constexpr uint32_t pieces_per_job = 16;
    HashScratch& scratch = world.cache<HashScratch>();
    scratch.pieces.clear();
    for (const Table& table : world.tables()) {
        table.for_each_column([&](const FieldInfo&, ByteView cells) {
            for (size_t at = 0; at < cells.size(); at += hash_piece_bytes) {
                scratch.pieces.push_back(cells.subspan(at, std::min(hash_piece_bytes, cells.size() - at)));
            }
        });
    }
    std::vector<uint64_t>& digests = scratch.digests;
    digests.resize(scratch.pieces.size());
    const auto hash_pieces = [&](Chunk chunk) {
        for (uint32_t i = chunk.begin; i < chunk.end; ++i) digests[i] = digest(scratch.pieces[i]);
    };
    for_chunks(world.executor(), static_cast<uint32_t>(digests.size()), hash_pieces, pieces_per_job);
    for (const Table& table : world.tables()) digests.push_back(table.size());
    return digest({reinterpret_cast<const uint8_t*>(digests.data()), digests.size() * sizeof(uint64_t)});
}

void save(const World& world, Bytes& out) {
    out.clear();
    ArchiveWriter writer(out, world.tables().size());
    const Registry& registry = world.registry();
    for (const TableInfo& info : registry.tables())
        world.tables()[registry.index_of(info)].save(writer, info.stored_name);
}

void leave_room_to_grow(Bytes& saved) {
    const size_t size = saved.size();
    saved.resize(size + size / 2);
    saved.resize(size);
}

Result<World> load(const Registry& registry, std::shared_ptr<const Map> map, ByteView bytes, const Executor& executor) {
    const Result<Archive> archive = Archive::parse(bytes);
    if (!archive) return archive.error();
    if (archive->find(Clock::label) == nullptr) return Error{"the tables are not those of a world"};
    World world(registry, std::move(map), executor);
    for (const TableInfo& info : registry.tables()) {
        const auto row_count = [&](std::string_view label) {
            const TableInfo* target = registry.find_labelled(label);
            // No built-in refers to a game's table, though one may share its label with a table of the map.
            if (target == nullptr || (info.built_in && !target->built_in)) return world.map().row_count(label);
            const StoredTable* stored = archive->find(target->stored_name);
            return stored != nullptr ? stored->rows : 0;
        };
        Table& table = world.tables()[registry.index_of(info)];
        const StoredTable* stored = archive->find(info.stored_name);
        if (stored == nullptr) {
            if (info.storage == Storage::by_slot) table.resize(world.slot_count());
            continue;
        }
        if (stored->rows < info.min_rows || stored->rows > info.max_rows) {
            return Error{std::string(stored->name) + " cannot have " + std::to_string(stored->rows) + " rows"};
        }
        if (const Status loaded = table.load(*stored, row_count); !loaded) return loaded.error();
    }
    if (const Status sound = check_components(world); !sound) return sound.error();
    return world;
}

}  // namespace borough
