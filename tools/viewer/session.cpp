#include "tools/viewer/session.hpp"

#include <charconv>
#include <cmath>

#include "sim/state/value_text.hpp"

namespace borough::viewer {

PageRequest::PageRequest(std::string_view message) {
    const std::string_view line = message.substr(0, message.find('\n'));
    parts_.path = line.substr(0, line.find('?'));
    parts_.query = line.substr(std::min(parts_.path.size() + 1, line.size()));
    parts_.body = message.substr(std::min(line.size() + 1, message.size()));
}

double PageRequest::number(std::string_view name, double lowest, double highest) const {
    const std::string digits = text(name);
    double value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return std::clamp(std::isnan(value) ? 0 : value, lowest, highest);
}

Viewpoint Viewpoint::of(const PageRequest& request) {
    const auto coordinate = [&request](std::string_view name) {
        return Metres{
            static_cast<int32_t>(request.number(name, -to_float(world_limit), to_float(world_limit)) * fixed_one)};
    };
    return {Box::spanning({coordinate("west"), coordinate("south")}, {coordinate("east"), coordinate("north")}),
            parse_entity(request.text("chosen")).value_or(EntityId{}), request.text("routes") == "true",
            request.text("ranges") == "true"};
}

void send_message(http::Socket& page, std::string_view type, JsonObject head, std::string_view bytes) {
    page.send((head.set("type", type).text() + '\n').append(bytes), true);
}

}  // namespace borough::viewer
