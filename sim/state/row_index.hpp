#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace borough {

inline constexpr uint32_t no_row = UINT32_MAX;

// The field by which a table's rows are looked up. A struct that has one declares it as `row_key`.
struct RowKey {
    std::string_view field;
    bool is_keyword = false;
};

// A hash table of rows. Those of one bucket are linked through the rows themselves, so a change takes constant time.
class RowIndex {
public:
    // A row with this hash is left out.
    static constexpr uint64_t no_key = 0;

    // New rows have no key.
    void resize(uint32_t rows);
    void set(uint32_t row, uint64_t hash);

    // Calls visit(row) for every row that has the hash, and for a few others.
    template <class F>
    void for_each_candidate(uint64_t hash, F visit) const {
        if (heads_.empty()) return;
        for (uint32_t row = heads_[bucket_of(hash)]; row != no_row; row = links_[row].next) visit(row);
    }

private:
    struct Link {
        uint64_t hash = no_key;
        uint32_t previous = no_row;
        uint32_t next = no_row;
    };

    size_t bucket_of(uint64_t hash) const { return (hash * 0x9e3779b97f4a7c15 >> 32) & (heads_.size() - 1); }
    void link(uint32_t row);
    void unlink(uint32_t row);

    std::vector<Link> links_;      // by row
    std::vector<uint32_t> heads_;  // a power of two, and no fewer than the rows
};

}  // namespace borough
