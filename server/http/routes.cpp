#include "server/http/routes.hpp"

namespace borough::http {

Result<const Endpoint*, Response> choose_endpoint(const std::vector<Endpoint>& endpoints, const Guard& guard,
                                                  const Request& request) {
    const Endpoint* chosen = nullptr;
    std::string allowed;
    for (const Endpoint& endpoint : endpoints) {
        if (endpoint.path != request.path) continue;
        allowed += (allowed.empty() ? "" : ", ") + endpoint.method;
        if (endpoint.method == request.method || (endpoint.method == "GET" && request.method == "HEAD"))
            chosen = &endpoint;
    }
    if (auto answer = guard.intercept(request, chosen == nullptr || chosen->needs_secret)) return std::move(*answer);
    if (chosen != nullptr) return chosen;
    if (allowed.empty()) return Response{404, "There is nothing at this path.\n"};
    return Response{.status = 405, .body = "This path takes " + allowed + ".\n", .headers = {{"Allow", allowed}}};
}

Response too_large(const Endpoint& endpoint) {
    return {413, "The body may have at most " + std::to_string(endpoint.max_bytes) + " bytes.\n"};
}

}  // namespace borough::http
