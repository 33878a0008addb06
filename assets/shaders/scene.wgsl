// The 3D view. Positions are in the map frame, and colours are lit in a space of gamma 2.

struct Frame {
    clip_from_eye: mat4x4f,
    // With the haze per metre in w.
    eye: vec4f,
    sun: vec4f,
    // The ray through the middle of the view, and the steps to its right and top edges.
    forward: vec4f,
    right: vec4f,
    up: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var smooth_sampler: sampler;
// Unlit colour, and in alpha the share of the sun that the uncarved ground catches.
@group(1) @binding(0) var ground_texture: texture_2d<f32>;

const SUNLIGHT = vec3f(1.25, 1.16, 1.0);
const SKYLIGHT = vec3f(0.30, 0.36, 0.46);
const HORIZON = vec3f(0.66, 0.74, 0.82);
const ZENITH = vec3f(0.18, 0.34, 0.66);
const EARTH = vec3f(0.60, 0.51, 0.38);
const GRAVEL = vec3f(0.62, 0.59, 0.52);

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) paint: vec4f,
}

@vertex
fn place(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f, @location(3) paint: vec4f) -> Fragment {
    let from_eye = position - frame.eye.xyz;
    return Fragment(frame.clip_from_eye * vec4f(from_eye, 1.0), from_eye, normal, uv, paint);
}

fn sky_colour(direction: vec3f) -> vec3f {
    return mix(HORIZON, ZENITH, sqrt(saturate(direction.z)));
}

fn hazed(colour: vec3f, from_eye: vec3f) -> vec3f {
    return sqrt(mix(HORIZON, colour, exp(-length(from_eye) * frame.eye.w)));
}

fn lit(albedo: vec3f, sun_share: f32, normal: vec3f, from_eye: vec3f) -> vec4f {
    return vec4f(hazed(albedo * albedo * (SUNLIGHT * sun_share + SKYLIGHT * (0.75 + 0.25 * normal.z)), from_eye), 1.0);
}

fn hash(cell: vec2i) -> f32 {
    var bits = bitcast<u32>(cell.x) * 0x9e3779b1u + bitcast<u32>(cell.y) * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32(bits >> 16u) / 65535.0 - 0.5;
}

fn noise(at: vec2f) -> f32 {
    let cell = vec2i(floor(at));
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), fract(at));
    let south = mix(hash(cell), hash(cell + vec2i(1, 0)), blend.x);
    return mix(south, mix(hash(cell + vec2i(0, 1)), hash(cell + vec2i(1, 1)), blend.x), blend.y);
}

// Its paint is how much it is carved, earthworks, road bed, and tunnel mouth.
@fragment
fn ground(in: Fragment) -> @location(0) vec4f {
    let texel = textureSample(ground_texture, smooth_sampler, in.uv);
    if in.paint.w > 0.3 {
        discard;
    }
    let normal = normalize(in.normal);
    // Grain gives the eye something to judge speed and distance by, and fades before it can shimmer.
    let grain = 0.13 * noise(0.8 * (in.from_eye.xy + frame.eye.xy)) * saturate(1.0 - length(in.from_eye) / 260.0);
    let albedo = mix(mix(texel.rgb, EARTH, 0.85 * in.paint.y), GRAVEL, in.paint.z) * (1.0 + grain);
    return lit(albedo, mix(texel.a, saturate(dot(normal, frame.sun.xyz)), in.paint.x), normal, in.from_eye);
}

// The share of a pixel, `blur` wide, that a stripe covers.
fn stripe(from_middle: f32, half_width: f32, blur: f32) -> f32 {
    return saturate((min(from_middle + blur / 2.0, half_width) - max(from_middle - blur / 2.0, -half_width)) / blur);
}

// Its paint is a colour and its markings: 1 for lanes, 2 for rails. On a road, u runs across and v along in widths.
@fragment
fn solid(in: Fragment) -> @location(0) vec4f {
    let blur = max(fwidth(in.uv.x), 1e-4);
    let across = abs(in.uv.x - 0.5);
    let markings = u32(round(in.paint.w * 255.0));
    var albedo = in.paint.rgb;
    if markings == 1u {
        let dash = step(fract(in.uv.y * 0.6), 0.45);
        albedo = mix(albedo, vec3f(0.92), stripe(across - 0.46, 0.01, blur) + dash * stripe(across, 0.01, blur));
    } else if markings == 2u {
        albedo = mix(albedo, vec3f(0.2), stripe(across - 0.12, 0.012, blur));
    }
    let normal = normalize(in.normal);
    return lit(albedo, saturate(dot(normal, frame.sun.xyz)), normal, in.from_eye);
}

@fragment
fn water(in: Fragment) -> @location(0) vec4f {
    let ray = normalize(in.from_eye);
    let mirrored = 0.06 + 0.94 * pow(1.0 - saturate(abs(ray.z)), 4.0);
    let colour = mix(vec3f(0.04, 0.17, 0.30), sky_colour(vec3f(ray.xy, -ray.z)), mirrored);
    return vec4f(hazed(colour, in.from_eye), mix(0.68, 1.0, mirrored));
}

// One triangle that covers the view, infinitely far away.
@vertex
fn place_sky(@builtin(vertex_index) corner: u32) -> Fragment {
    let clip = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    let ray = (frame.forward + clip.x * frame.right + clip.y * frame.up).xyz;
    return Fragment(vec4f(clip, 0.0, 1.0), ray, vec3f(0.0), vec2f(0.0), vec4f(0.0));
}

@fragment
fn sky(in: Fragment) -> @location(0) vec4f {
    return vec4f(sqrt(sky_colour(normalize(in.from_eye))), 1.0);
}
