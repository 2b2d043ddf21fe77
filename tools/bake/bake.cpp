#include "tools/bake/bake.hpp"

#include "tools/bake/city.hpp"

namespace borough::bake {

std::string default_cache_folder() { return {}; }

Result<std::shared_ptr<const Map>> load_map(const MapSource& source, const Layout& extra, const BakeOptions& options) {
    if (source.kind == MapSource::Kind::file) return Error{"map files cannot be read so far"};
    Layout layout;
    if (source.kind == MapSource::Kind::city) layout = generate_city(source.blocks_x, source.blocks_y, source.seed);
    layout.add(extra);
    return bake_map(layout, options);
}

}  // namespace borough::bake
