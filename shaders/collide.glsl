// Colliders: a line-for-line twin of src/sim/collision/mod.rs and flight.rs, which give the reasons. Part of motion.glsl.
// A collider is three parts: point, radius; normal, side (0 plane, 1 ball, -1 hollow); response, restitution, friction.

const float BOUNCE = 0.0, STICK = 1.0, DIE = 2.0, FOR_EVER = 1e30;

struct Surface {
    float distance;
    vec3 normal;
    float skin;
};

int collider_count() {
    return (u_ends.w - u_ends.z) / 3;
}

vec4 part(int collider, int index) {
    return parts[u_ends.z + 3 * collider + index];
}

Surface seen_from(int collider, vec3 place) {
    vec4 point = part(collider, 0), normal = part(collider, 1);
    vec3 away = place - point.xyz, largest = max(abs(place), abs(point.xyz));
    float skin = 4e-6 * (1.0 + max(largest.x, max(largest.y, largest.z)));
    if (normal.w == 0.0) return Surface(dot(away, normal.xyz), normal.xyz, skin);
    return Surface((length(away) - point.w) * normal.w, direction_or(away, 1e-15, vec3(0.0, 1.0, 0.0)) * normal.w, skin);
}

float resting_speed(Leg leg, vec3 normal) {
    return max(-dot(leg.acceleration, normal), 0.0) / 240.0;
}

// Whether the leg is, at `time`, behind the collider, or else moving away from it.
bool is_past(int collider, Leg leg, float time, bool asks_behind) {
    Leg later = after(leg, time);
    Surface surface = seen_from(collider, later.position);
    return asks_behind ? surface.distance < 0.0 : dot(surface.normal, later.velocity) > 0.0;
}

float last_before(int collider, Leg leg, float end, bool asks_behind) {
    float before = 0.0;
    for (int i = 0; i < 22; i++) {
        float middle = 0.5 * (before + end);
        if (is_past(collider, leg, middle, asks_behind)) end = middle; else before = middle;
    }
    return before;
}

// Negative if it does not hit.
float time_to_hit(int collider, Leg leg, float time) {
    Surface surface = seen_from(collider, leg.position);
    if (surface.distance >= surface.skin + time * (length(leg.velocity) + 0.5 * time * length(leg.acceleration))) return -1.0;
    if (!is_past(collider, leg, 0.0, false) && is_past(collider, leg, time, false)) time = last_before(collider, leg, time, false);
    return is_past(collider, leg, time, true) ? last_before(collider, leg, time, true) : -1.0;
}

vec3 settle(int collider, inout Leg leg) {
    Surface surface = seen_from(collider, leg.position);
    leg.position += surface.normal * (0.5 * surface.skin - surface.distance);
    return surface.normal;
}

void strike(int collider, inout Leg leg) {
    vec3 normal = settle(collider, leg);
    vec4 material = part(collider, 2);
    float into = max(-dot(leg.velocity, normal), 0.0), rebound = into * material.y;
    rebound = rebound > resting_speed(leg, normal) ? rebound : 0.0;
    vec3 along = leg.velocity + normal * into;
    float kept = 1.0 - material.z * (into + rebound) / max(length(along), 1e-20);
    leg.velocity = material.x == STICK ? vec3(0.0) : along * max(kept, 0.0) + normal * rebound;
}

// Returns a bit for each collider that the leg presses on.
uint lean(inout Leg leg, inout float stops_in) {
    Leg free = leg;
    uint pressed = 0u;
    vec3 first = vec3(0.0);
    float friction = 0.0;
    int ways = 3, count = collider_count();
    for (int turn = 0; turn < 2 * count; turn++) {
        int i = turn < count ? turn : turn - count;
        Surface surface = seen_from(i, leg.position);
        vec4 material = part(i, 2);
        bool touches = surface.distance < surface.skin;
        if (material.x == STICK && touches && free.velocity == vec3(0.0)) {
            ways = 0;
            pressed |= 1u << i;
        }
        bool presses = dot(leg.acceleration, surface.normal) < 0.0 && (pressed >> i & 1u) == 0u;
        float slow = 0.5 * resting_speed(free, surface.normal) + 1e-6 * length(leg.velocity);
        if (ways > 0 && material.x == BOUNCE && presses && touches && abs(dot(leg.velocity, surface.normal)) <= slow) {
            first = direction_or(surface.normal - first * dot(surface.normal, first), 1e-4, first);
            leg.velocity -= first * dot(leg.velocity, first);
            leg.acceleration -= first * dot(leg.acceleration, first);
            friction = max(friction, material.z);
            ways--;
            pressed |= 1u << i;
        }
    }
    if (pressed == 0u) return pressed;
    float grip = friction * distance(free.acceleration, leg.acceleration);
    float speed = length(leg.velocity), pull = length(leg.acceleration);
    if (ways == 0 || (speed < 1e-6 && pull <= grip + 1e-6 * length(free.acceleration))) {
        leg.velocity = leg.acceleration = vec3(0.0);
    } else if (speed < 1e-6) {
        leg.acceleration *= 1.0 - grip / pull;
    } else if (grip > 0.0) {
        vec3 heading = leg.velocity / speed;
        leg.acceleration -= heading * grip;
        float slowing = u_drag * speed - dot(leg.acceleration, heading);
        stops_in = slowing > 0.0 ? speed / slowing : FOR_EVER;
    }
    return pressed;
}

bool fly(inout Leg leg, float time) {
    vec3 free = leg.acceleration;
    float now = 0.0;
    for (int legs = 0; legs < 12; legs++) {
        int hit = -1;
        for (int i = collider_count() - 1; i >= 0; i--) {
            if (seen_from(i, leg.position).distance < 0.0) hit = i;
        }
        bool is_last = false;
        if (hit < 0) {
            float span = FOR_EVER;
            uint pressed = lean(leg, span);
            span = min(span, time - now);
            for (int i = 0; i < collider_count(); i++) {
                float sooner = (pressed >> i & 1u) == 0u ? time_to_hit(i, leg, span) : -1.0;
                if (sooner >= 0.0) {
                    span = sooner;
                    hit = i;
                }
            }
            is_last = hit < 0 && span >= time - now;
            leg = after(leg, span);
            now += span;
            if (hit < 0 && !is_last) leg.velocity = vec3(0.0);
            for (int i = 0; i < collider_count(); i++) {
                if ((pressed >> i & 1u) == 1u && seen_from(i, leg.position).distance < 0.0) {
                    vec3 normal = settle(i, leg);
                    leg.velocity -= normal * min(dot(leg.velocity, normal), 0.0);
                }
            }
            leg.acceleration = free;
        }
        if (hit >= 0) {
            if (part(hit, 2).x == DIE) return true;
            strike(hit, leg);
        }
        if (is_last) break;
    }
    return false;
}
