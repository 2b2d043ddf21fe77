#pragma once

// What stands behind one open page. The two talk over a WebSocket, in a form that is private to one build: the page
// asks with a line such as "frame?tick=30", the session answers with a line of JSON, and bytes may follow either line.

#include "protocol/io/json.hpp"
#include "server/http/server.hpp"
#include "sim/core/angle.hpp"
#include "sim/core/geometry.hpp"
#include "sim/core/ids.hpp"

namespace borough::viewer {

class PageRequest {
public:
    explicit PageRequest(std::string_view message);

    const std::string& what() const { return parts_.path; }
    const std::string& bytes() const { return parts_.body; }
    // Empty if it is absent.
    std::string text(std::string_view name) const { return parts_.parameter(name).value_or(""); }
    // Brought into the range. Anything that is not a number is 0.
    double number(std::string_view name, double lowest, double highest) const;

private:
    http::Request parts_;
};

// What a page is looking at.
struct Viewpoint {
    Box view;
    EntityId chosen;
    bool routes = false;
    bool ranges = false;

    static Viewpoint of(const PageRequest& request);
};

void send_message(http::Socket& page, std::string_view type, JsonObject head, std::string_view bytes = {});

// It is made, used and destroyed on its page's own thread. What it throws is shown on the page, and ends it.
class PageSession {
public:
    virtual ~PageSession() = default;
    virtual void answer(const PageRequest& request) = 0;
    // Called every few milliseconds.
    virtual void update() {}
};

using OpenSession = std::function<std::unique_ptr<PageSession>(http::Socket& page)>;

inline float to_float(Metres length) { return static_cast<float>(length.raw) / fixed_one; }
inline float to_radians(Angle angle) { return static_cast<float>(angle.raw) * (6.2831853F / steps_per_turn); }
inline Json to_json(Point at) { return std::vector<double>{to_float(at.x), to_float(at.y)}; }

template <class T>
std::string_view bytes_of(const std::vector<T>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

}  // namespace borough::viewer
