// One thread that keeps the books between passes: it settles the last round of births, and shares out the next.
// Births are so capped by counts that are frozen while they run.

#include "pool.glsl"

layout(local_size_x = 1) in;

uniform uint u_pages;
uniform uint u_capacity;
uniform uint u_births;      // in this sub-step; 0 only to settle
uniform bool u_is_first_round;

void main() {
    uint living = 0u;
    for (uint i = 0u; i < u_pages; i++) {
        uint reused = min(pages[i].claimed, pages[i].free);
        uint top = pages[i].top + pages[i].claimed - reused, free = pages[i].free - reused;
        // A page that has drained starts afresh, and costs nothing until it is needed.
        pages[i].top = top == free ? 0u : top;
        pages[i].free = top == free ? 0u : free;
        pages[i].claimed = 0u;
        pages[i].step_groups[0] = (pages[i].top + 255u) / 256u;
        living += top - free;
    }
    alive = living;

    uint next = u_is_first_round ? 0u : born;
    uint left = min(u_births - min(next, u_births), u_capacity - min(living, u_capacity));
    for (uint i = 0u; i < u_pages; i++) {
        uint count = min(left, pages[i].size - pages[i].top + pages[i].free);
        pages[i].first = next;
        pages[i].count = count;
        pages[i].birth_groups[0] = (count + 255u) / 256u;
        next += count;
        left -= count;
    }
    born = next;
}
