#include "content/bake/cache.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "protocol/io/file.hpp"
#include "protocol/io/signals.hpp"
#include "sim/state/digest.hpp"

namespace borough::bake {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_cached_maps = 32;
constexpr std::string_view cached_suffix = ".cached-map";

// That of fields.hpp is constexpr, which std::optional's constructor would need a body for.
struct AnyValue {
    template <class V>
    operator V() const {
        return {};
    }
};

template <class T, size_t... I>
constexpr bool has_members(std::index_sequence<I...>) {
    return requires { T{(void(I), AnyValue{})...}; };
}

// Structured bindings make a member that is left out of the key a compile error.
class CacheKey {
public:
    template <class... T>
    void add(const T&... values) {
        (add_one(values), ...);
    }
    void add_contents(const std::string& path) {
        // A pipe would never end, and baking refuses one anyway.
        if (std::error_code absent; !fs::is_regular_file(path, absent)) return;
        std::ifstream file(path, std::ios::binary);
        for (Bytes chunk(size_t{1} << 20); file;) {
            file.read(reinterpret_cast<char*>(chunk.data()), std::ssize(chunk));
            add(digest(ByteView(chunk).first(static_cast<size_t>(file.gcount()))));
        }
    }
    std::string text() const { return hash_text(digest(bytes_)); }

private:
    template <class T>
        requires std::is_scalar_v<T>
    void add_one(T value) {
        const auto raw = std::bit_cast<std::array<uint8_t, sizeof(T)>>(value);
        bytes_.insert(bytes_.end(), raw.begin(), raw.end());
    }
    template <std::ranges::range List>
    void add_one(const List& list) {
        add_one(list.size());
        for (const auto& item : list) add_one(item);
        fold_if_long();
    }
    template <class T>
    void add_one(const std::optional<T>& value) {
        add_one(value.has_value());
        if (value) add_one(*value);
    }
    template <class A, class B>
    void add_one(const std::pair<A, B>& pair) {
        add(pair.first, pair.second);
    }
    template <class T>
    void add_one(const std::shared_ptr<T>& value) {
        add_one(*value);
    }
    template <class T>
        requires(std::is_aggregate_v<T> && !std::ranges::range<T>)
    void add_one(const T& thing) {
        constexpr auto has = []<size_t N>() { return has_members<T>(std::make_index_sequence<N>{}); };
        if constexpr (std::is_same_v<T, Street>) {
            const auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q] = thing;
            add(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q);
        } else if constexpr (has.template operator()<9>()) {
            const auto& [a, b, c, d, e, f, g, h, i] = thing;
            add(a, b, c, d, e, f, g, h, i);
        } else if constexpr (has.template operator()<8>()) {
            const auto& [a, b, c, d, e, f, g, h] = thing;
            add(a, b, c, d, e, f, g, h);
        } else if constexpr (has.template operator()<7>()) {
            const auto& [a, b, c, d, e, f, g] = thing;
            add(a, b, c, d, e, f, g);
        } else if constexpr (has.template operator()<6>()) {
            const auto& [a, b, c, d, e, f] = thing;
            add(a, b, c, d, e, f);
        } else if constexpr (has.template operator()<5>()) {
            const auto& [a, b, c, d, e] = thing;
            add(a, b, c, d, e);
        } else if constexpr (has.template operator()<4>()) {
            const auto& [a, b, c, d] = thing;
            add(a, b, c, d);
        } else if constexpr (has.template operator()<3>()) {
            const auto& [a, b, c] = thing;
            add(a, b, c);
        } else if constexpr (has.template operator()<2>()) {
            const auto& [a, b] = thing;
            add(a, b);
        } else {
            const auto& [a] = thing;
            add(a);
        }
    }

    // A large mesh is folded in as it comes.
    void fold_if_long() {
        if (bytes_.size() < size_t{1} << 20) return;
        const auto so_far = digest(bytes_);
        bytes_.clear();
        add_one(so_far);
    }

    Bytes bytes_;
};

void forget_oldest(const fs::path& folder) {
    std::error_code ignored;
    std::multimap<fs::file_time_type, fs::path> files;
    for (fs::directory_iterator file(folder, ignored); file != fs::directory_iterator(); file.increment(ignored)) {
        if (file->path().filename().string().find(cached_suffix) != std::string::npos)
            files.emplace(file->last_write_time(ignored), file->path());
    }
    for (; files.size() > most_cached_maps; files.erase(files.begin())) fs::remove(files.begin()->second, ignored);
}

}  // namespace

std::string default_cache_folder() {
    constexpr std::array<std::pair<const char*, const char*>, 3> places{
        {{"BOROUGH_CACHE", ""}, {"XDG_CACHE_HOME", "/borough"}, {"HOME", "/.cache/borough"}}};
    for (const auto& [variable, within] : places) {
        if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0')
            return std::string(folder) + within;
    }
    return {};
}

std::string cache_name(const MapSource& source, const Layout& extra, const BakeOptions& options) {
    CacheKey key;
    key.add(std::string_view(BOROUGH_BAKER_VERSION), options.bbox, options.drive_on, source.kind);
    if (source.kind == MapSource::Kind::city) key.add(source.blocks_x, source.blocks_y, source.seed);
    if (source.kind == MapSource::Kind::file) key.add_contents(source.path);
    Layout::for_each_list([&](auto list) { key.add(extra.*list); });
    key.add(extra.models, extra.terrain, extra.has_land, extra.skipped);
    const MapFacts& facts = extra.facts;
    key.add(facts.on_earth, facts.latitude, facts.longitude, facts.drive_on, facts.credit.view());
    if (extra.terrain) {
        for (const std::string& path : extra.terrain->files) key.add_contents(path);
    }
    return key.text() + std::string(cached_suffix);
}

std::shared_ptr<const Map> read_cached(const std::string& folder, const std::string& name) {
    const fs::path path = fs::path(folder) / name;
    Result<Bytes> bytes = read_file<Bytes>(path.string(), max_map_bytes);
    if (!bytes) return nullptr;
    std::error_code ignored;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    const Result<std::shared_ptr<const Map>> map = Map::decode(std::move(*bytes));
    return map ? *map : nullptr;
}

void write_cached(const std::string& folder, const std::string& name, const Map& map) {
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    const fs::path unfinished = fs::path(folder) / (name + "." + std::to_string(getpid()));
    const UnfinishedFile removed_at_signal(unfinished.string());
    std::ofstream file(unfinished, std::ios::binary);
    file.write(reinterpret_cast<const char*>(map.bytes().data()), std::ssize(map.bytes()));
    file.close();
    if (file) fs::rename(unfinished, fs::path(folder) / name, ignored);
    fs::remove(unfinished, ignored);
    forget_oldest(folder);
}

}  // namespace borough::bake
