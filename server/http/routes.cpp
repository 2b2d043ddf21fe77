#include "server/http/routes.hpp"

namespace borough::http {

Result<const Endpoint*, Response> choose_route(const std::vector<Endpoint>& routes, const Guard& guard,
                                               const Request& request) {
    const Endpoint* chosen = nullptr;
    std::string allowed;
    for (const Endpoint& route : routes) {
        if (route.path != request.path) continue;
        allowed += (allowed.empty() ? "" : ", ") + route.method;
        if (route.method == request.method || (route.method == "GET" && request.method == "HEAD")) chosen = &route;
    }
    if (auto answer = guard.intercept(request, chosen == nullptr || chosen->needs_secret)) return std::move(*answer);
    if (chosen != nullptr) return chosen;
    if (allowed.empty()) return Response{404, "There is nothing at this path.\n"};
    return Response{.status = 405, .body = "This path takes " + allowed + ".\n", .headers = {{"Allow", allowed}}};
}

Response too_large(const Endpoint& route) {
    return {413, "The body may have at most " + std::to_string(route.max_bytes) + " bytes.\n"};
}

}  // namespace borough::http
