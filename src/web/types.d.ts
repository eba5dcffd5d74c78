/** An array, a typed array, or what `toArray()` gives in three.js. */
export type Numbers = ArrayLike<number>;

/** Gives the bytes of the file with this name, if there is one. */
export type Loader = (name: string) => Uint8Array | ArrayBuffer | undefined;

/** A place and a turn. */
export interface Pose {
    /** x, y and z. */
    position?: Numbers;
    /** A quaternion: x, y, z and w. */
    rotation?: Numbers;
}

/** How an instance starts. */
export interface Spawn extends Pose {
    /** Of the whole effect. */
    scale?: number;
    /** Red, green, blue and opacity, which multiply its colours. */
    tint?: Numbers;
    /** It is drawn over the instances in lower layers. */
    layer?: number;
    /** Chooses its random numbers. Without it, each instance has its own. */
    seed?: number;
    /** A whole number of yours, which its events give back. */
    tag?: number;
    /** Whether the world's budget and quality spare it. */
    important?: boolean;
    /** Whether it stays after it has finished, until it is removed. */
    keep?: boolean;
}

/** A surface that particles cannot pass. */
export interface Collider {
    kind: "plane" | "sphere" | "box" | "mesh";
    /** A point on the plane, the centre of the sphere or the box, or the mesh's origin. */
    point?: Numbers;
    /** Towards the plane's free side. */
    normal?: Numbers;
    radius?: number;
    /** Half of each side of the box. */
    halfSize?: Numbers;
    /** Turns the box or the mesh about x, then y, then z, in degrees. */
    angles?: Numbers;
    /** The mesh's corners: nine numbers for each triangle. */
    triangles?: Numbers;
    /** Whether the sphere or the box keeps particles in rather than out. */
    inside?: boolean;
    response?: "bounce" | "stick" | "die";
    /** The share of the speed into the surface that a bounce gives back. */
    restitution?: number;
    friction?: number;
}

export type Factor = "scale" | "rate" | "speed" | "size" | "opacity" | "time";
export type Command = "pause" | "resume" | "stop" | "start" | "restart" | "burst";
export type EventKind = "burst" | "birth" | "apex" | "collision" | "death" | "sound" | "flash";

/** Something that happened during the last update. */
export interface WorldEvent {
    kind: EventKind;
    /** It may have ended in the same update. */
    instance: number;
    tag: number;
    /** Which of the effect's `systems` it happened in. */
    system: number;
    /** In seconds on the world's clock. */
    time: number;
    position: number[];
    velocity: number[];
    /** A sound's. */
    volume?: number;
    /** A flash's. */
    color?: number[];
}

/** A live particle, as it is now. */
export interface Particle {
    /** Its birth number in its system. */
    id: number;
    age: number;
    position: number[];
    velocity: number[];
    /** Half its width. */
    size: number;
    /** Red, green, blue and opacity. */
    color: number[];
    /** What it gives off, for a lamp. */
    light: number[];
}

/** A scene's point of view, with y up. */
export interface Camera {
    eye: number[];
    target: number[];
}
