#include "sim/state/row_index.hpp"

#include <bit>

namespace borough {

void RowIndex::resize(uint32_t rows) {
    for (uint32_t row = rows; row < links_.size(); ++row) unlink(row);
    links_.resize(rows);
    if (rows <= heads_.size()) return;
    heads_.assign(std::bit_ceil(rows), no_row);
    for (uint32_t row = 0; row < rows; ++row) link(row);
}

void RowIndex::set(uint32_t row, uint64_t hash) {
    unlink(row);
    links_[row].hash = hash;
    link(row);
}

void RowIndex::link(uint32_t row) {
    Link& added = links_[row];
    if (added.hash == no_key) return;
    uint32_t& head = heads_[bucket_of(added.hash)];
    added.previous = no_row;
    added.next = head;
    if (head != no_row) links_[head].previous = row;
    head = row;
}

void RowIndex::unlink(uint32_t row) {
    const Link& gone = links_[row];
    if (gone.hash == no_key) return;
    (gone.previous == no_row ? heads_[bucket_of(gone.hash)] : links_[gone.previous].next) = gone.next;
    if (gone.next != no_row) links_[gone.next].previous = gone.previous;
}

}  // namespace borough
