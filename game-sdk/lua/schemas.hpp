#pragma once

#include <deque>

#include "game-sdk/lua/values.hpp"

namespace borough::lua {

// Field lists that scripts have declared. They stay where they are for as long as this does.
class Schemas {
public:
    // In order of name, since a Lua table has none of its own.
    const Schema& declare(std::string_view name, const Argument& fields);
    // The same fields, and then a text that rows are found by.
    const Schema& with_key(const std::string& name, std::string_view key, const Schema& fields);

private:
    std::string_view keep(std::string_view text) { return texts_.emplace_back(text); }
    FieldInfo typed_field(const Argument& declared);
    void add_field(Schema& schema, std::string_view name, const Argument& declared);

    std::deque<Schema> schemas_;
    std::deque<std::string> texts_;
    std::deque<std::vector<std::string_view>> choices_;
};

}  // namespace borough::lua
