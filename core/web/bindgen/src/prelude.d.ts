type u8 = number;
type u32 = number;
type i32 = number;
type f32 = number;
type f64 = number;
type u64 = bigint;
type bool = boolean;
type String = string;
type Void = void;
type Option<T> = T | null;
type Vec<T> = T[];
type Converted<T> = T;

/** A player in a world. One that outlives its player is refused. */
export type PlayerId = bigint;
/** Anything in a world that is not a player. */
export type ObstacleId = bigint;
/** A tuning in a world, which any number of players may share. */
export type TuningId = bigint;
/** The buttons that are held, as bits. */
export type Buttons = number;

/** The types of arguments. Fields with defaults may be left out, and a vector may be an array. */
export namespace Init {
    export type u8 = number;
    export type u32 = number;
    export type f32 = number;
    export type u64 = bigint | number;
    export type bool = boolean;
    export type String = string;
    export type Option<T> = T | null;
    export type PlayerId = bigint;
    export type ObstacleId = bigint;
    export type TuningId = bigint;
    export type PlayerIds = globalThis.BigUint64Array | readonly PlayerId[];
    export type Uint8Array = globalThis.Uint8Array;
    export type Float32Array = globalThis.Float32Array;
    export type Casts = readonly Cast[];
    export type OptionalFilter = Filter;
    /** Buttons, or any input. */
    export type Control = Buttons | Input;
    /** The contents of files, by their paths. */
    export type Files = Record<string, string | Uint8Array | ArrayBuffer>;
}
export {};
