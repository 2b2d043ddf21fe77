#pragma once

// Baked maps kept on disk. A cache that cannot be read or written is only slower.

#include "content/bake/bake.hpp"

namespace borough::bake {

inline constexpr uint64_t max_map_bytes = uint64_t{1} << 30;

// A file name that depends on the source, the extra geometry, the contents of their files, the options and the baker.
std::string cache_name(const MapSource& source, const Layout& extra, const BakeOptions& options);
// Null if there is none, or it is damaged.
std::shared_ptr<const Map> read_cached(const std::string& folder, const std::string& name);
// Others see the whole file or none. The least recently used make way for it.
void write_cached(const std::string& folder, const std::string& name, const Map& map);

}  // namespace borough::bake
