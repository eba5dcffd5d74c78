// Colliders: a line-for-line twin of src/sim/collision/mod.rs and trajectory.rs, which give the reasons. Part of motion.glsl.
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

float resting_speed(Segment segment, vec3 normal) {
    return max(-dot(segment.acceleration, normal), 0.0) / 240.0;
}

// Whether the segment is, at `time`, behind the collider, or else moving away from it.
bool is_past(int collider, Segment segment, float time, bool asks_behind) {
    Segment later = after(segment, time);
    Surface surface = seen_from(collider, later.position);
    return asks_behind ? surface.distance < 0.0 : dot(surface.normal, later.velocity) > 0.0;
}

float last_before(int collider, Segment segment, float end, bool asks_behind) {
    float before = 0.0;
    for (int i = 0; i < 22; i++) {
        float middle = 0.5 * (before + end);
        if (is_past(collider, segment, middle, asks_behind)) end = middle; else before = middle;
    }
    return before;
}

// Negative if it does not hit.
float time_to_hit(int collider, Segment segment, float time) {
    Surface surface = seen_from(collider, segment.position);
    if (surface.distance >= surface.skin + time * (length(segment.velocity) + 0.5 * time * length(segment.acceleration))) return -1.0;
    if (!is_past(collider, segment, 0.0, false) && is_past(collider, segment, time, false)) time = last_before(collider, segment, time, false);
    return is_past(collider, segment, time, true) ? last_before(collider, segment, time, true) : -1.0;
}

vec3 settle(int collider, inout Segment segment) {
    Surface surface = seen_from(collider, segment.position);
    segment.position += surface.normal * (0.5 * surface.skin - surface.distance);
    return surface.normal;
}

void respond(int collider, inout Segment segment) {
    vec3 normal = settle(collider, segment);
    vec4 material = part(collider, 2);
    float into = max(-dot(segment.velocity, normal), 0.0), rebound = into * material.y;
    rebound = rebound > resting_speed(segment, normal) ? rebound : 0.0;
    vec3 along = segment.velocity + normal * into;
    float kept = 1.0 - material.z * (into + rebound) / max(length(along), 1e-20);
    segment.velocity = material.x == STICK ? vec3(0.0) : along * max(kept, 0.0) + normal * rebound;
}

// Returns a bit for each collider that the segment presses on.
uint resolve_contacts(inout Segment segment, inout float stops_in) {
    Segment free = segment;
    uint pressed = 0u;
    vec3 first = vec3(0.0);
    float friction = 0.0;
    int ways = 3, count = collider_count();
    for (int turn = 0; turn < 2 * count; turn++) {
        int i = turn < count ? turn : turn - count;
        Surface surface = seen_from(i, segment.position);
        vec4 material = part(i, 2);
        bool touches = surface.distance < surface.skin;
        if (material.x == STICK && touches && free.velocity == vec3(0.0)) {
            ways = 0;
            pressed |= 1u << i;
        }
        bool presses = dot(segment.acceleration, surface.normal) < 0.0 && (pressed >> i & 1u) == 0u;
        float slow = 0.5 * resting_speed(free, surface.normal) + 1e-6 * length(segment.velocity);
        if (ways > 0 && material.x == BOUNCE && presses && touches && abs(dot(segment.velocity, surface.normal)) <= slow) {
            first = direction_or(surface.normal - first * dot(surface.normal, first), 1e-4, first);
            segment.velocity -= first * dot(segment.velocity, first);
            segment.acceleration -= first * dot(segment.acceleration, first);
            friction = max(friction, material.z);
            ways--;
            pressed |= 1u << i;
        }
    }
    if (pressed == 0u) return pressed;
    float grip = friction * distance(free.acceleration, segment.acceleration);
    float speed = length(segment.velocity), pull = length(segment.acceleration);
    if (ways == 0 || (speed < 1e-6 && pull <= grip + 1e-6 * length(free.acceleration))) {
        segment.velocity = segment.acceleration = vec3(0.0);
    } else if (speed < 1e-6) {
        segment.acceleration *= 1.0 - grip / pull;
    } else if (grip > 0.0) {
        vec3 heading = segment.velocity / speed;
        segment.acceleration -= heading * grip;
        float slowing = u_drag * speed - dot(segment.acceleration, heading);
        stops_in = slowing > 0.0 ? speed / slowing : FOR_EVER;
    }
    return pressed;
}

bool trace(inout Segment segment, float time) {
    vec3 free = segment.acceleration;
    float now = 0.0;
    for (int segments = 0; segments < 12; segments++) {
        int hit = -1;
        for (int i = collider_count() - 1; i >= 0; i--) {
            if (seen_from(i, segment.position).distance < 0.0) hit = i;
        }
        bool is_last = false;
        if (hit < 0) {
            float span = FOR_EVER;
            uint pressed = resolve_contacts(segment, span);
            span = min(span, time - now);
            for (int i = 0; i < collider_count(); i++) {
                float sooner = (pressed >> i & 1u) == 0u ? time_to_hit(i, segment, span) : -1.0;
                if (sooner >= 0.0) {
                    span = sooner;
                    hit = i;
                }
            }
            is_last = hit < 0 && span >= time - now;
            segment = after(segment, span);
            now += span;
            if (hit < 0 && !is_last) segment.velocity = vec3(0.0);
            for (int i = 0; i < collider_count(); i++) {
                if ((pressed >> i & 1u) == 1u && seen_from(i, segment.position).distance < 0.0) {
                    vec3 normal = settle(i, segment);
                    segment.velocity -= normal * min(dot(segment.velocity, normal), 0.0);
                }
            }
            segment.acceleration = free;
        }
        if (hit >= 0) {
            if (part(hit, 2).x == DIE) return true;
            respond(hit, segment);
        }
        if (is_last) break;
    }
    return false;
}
