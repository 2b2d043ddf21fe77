#pragma once

#include "client-sdk/src/session.hpp"

namespace borough::sdk {

// Over the real network. Addresses or a token that are of no use give a session that is already closed.
std::unique_ptr<Session> open_session(std::string_view addresses, const Options& options);

}  // namespace borough::sdk
