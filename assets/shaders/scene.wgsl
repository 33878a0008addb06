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
    // Its extent, its water level, and 1 if it has water.
    map: vec4f,
    // Each one's middle, from the eye, and its radius.
    cascades: array<vec4f, 3>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var smooth_sampler: sampler;
@group(1) @binding(0) var colours: texture_2d_array<f32>;
// A normal's x and y, and roughness.
@group(1) @binding(1) var reliefs: texture_2d_array<f32>;
@group(1) @binding(2) var tiling_sampler: sampler;
@group(1) @binding(3) var shadows: texture_depth_2d_array;
@group(1) @binding(4) var shadow_sampler: sampler_comparison;
// Unlit colour, and in alpha the share of the sun that the uncarved ground catches.
@group(2) @binding(0) var ground_texture: texture_2d<f32>;

const SUNLIGHT = vec3f(1.3, 1.19, 1.0);
const SKYLIGHT = vec3f(0.33, 0.39, 0.50);
const HORIZON = vec3f(0.66, 0.74, 0.82);
const ZENITH = vec3f(0.16, 0.32, 0.66);
const SHALLOWS = vec3f(0.05, 0.26, 0.27);
const DEEPS = vec3f(0.012, 0.075, 0.15);
// A layer of `colours`.
const EARTH = 6;
const SHADOW_PIXELS = 2048.0;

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

// From -1 to 1 across a cascade, and from 0 to 1 towards the sun.
fn seen_by_sun(from_eye: vec3f, cascade: vec4f) -> vec3f {
    let right = normalize(cross(vec3f(0.0, 0.0, 1.0), frame.sun.xyz));
    let offset = from_eye - cascade.xyz;
    let across = vec2f(dot(offset, right), dot(offset, cross(frame.sun.xyz, right))) / cascade.w;
    return vec3f(across, 0.5 + dot(offset, frame.sun.xyz) / (8.0 * cascade.w + 4000.0));
}

@vertex
fn place_for_sun(@location(0) position: vec3f, @builtin(instance_index) cascade: u32) -> @builtin(position) vec4f {
    return vec4f(seen_by_sun(position - frame.eye.xyz, frame.cascades[cascade]), 1.0);
}

// 0 in shadow.
fn sunlit(from_eye: vec3f, normal: vec3f) -> f32 {
    for (var index = 0; index < 3; index++) {
        let cascade = frame.cascades[index];
        // Stepping off the surface by a few texels keeps it from shadowing itself.
        let at = seen_by_sun(from_eye + (normal + 0.5 * frame.sun.xyz) * 3.0 * cascade.w / SHADOW_PIXELS, cascade);
        let edge = max(abs(at.x), abs(at.y));
        if edge < 0.99 && abs(at.z - 0.5) < 0.5 {
            var share = 0.0;
            for (var tap = 0; tap < 4; tap++) {
                let uv = at.xy * vec2f(0.5, -0.5) + 0.5 + (vec2f(f32(tap & 1), f32(tap >> 1u)) - 0.5) / SHADOW_PIXELS;
                share += textureSampleCompareLevel(shadows, shadow_sampler, uv, index, at.z) / 4.0;
            }
            return mix(share, 1.0, f32(index == 2) * smoothstep(0.8, 0.99, edge));
        }
    }
    return 1.0;
}

fn sky_colour(direction: vec3f) -> vec3f {
    let glow = pow(saturate(dot(direction, frame.sun.xyz)), 12.0) * saturate(8.0 * direction.z);
    return mix(HORIZON, ZENITH, sqrt(saturate(direction.z))) + vec3f(0.35, 0.3, 0.2) * glow;
}

// As a share of the map's longer side.
fn beyond_map(at: vec2f) -> f32 {
    let half = frame.map.xy / 2.0;
    return length(max(abs(at - half) - half, vec2f(0.0))) / max(frame.map.x, frame.map.y);
}

// The world ends in mist.
fn hazed(colour: vec3f, from_eye: vec3f) -> vec3f {
    let at = from_eye.xy + frame.eye.xy;
    let billows = 1.0 + 0.7 * noise(at * 9.0 / max(frame.map.x, frame.map.y));
    let clear = 1.0 - smoothstep(-0.02, 0.15, beyond_map(at) * billows) * saturate(200.0 * beyond_map(at));
    return sqrt(mix(HORIZON, colour, clear * exp(-length(from_eye) * frame.eye.w)));
}

fn lit(albedo: vec3f, sun_share: f32, normal: vec3f) -> vec3f {
    return albedo * albedo * (SUNLIGHT * sun_share + SKYLIGHT * (0.78 + 0.22 * normal.z));
}

// The water above a point takes its colour away, so the surface itself needs only to mirror the sky.
fn submerged(colour: vec3f, at: vec3f) -> vec3f {
    let depth = frame.map.w * (frame.map.z - at.z);
    let water = mix(SHALLOWS, DEEPS, 1.0 - exp(-depth / 5.0));
    let surf = saturate(1.0 - depth / (0.25 + 0.3 * noise(0.4 * at.xy)));
    return select(colour, mix(mix(water, colour, 0.7 * exp(-depth / 1.2)), vec3f(0.7), 0.45 * surf), depth > 0.0);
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
    let at = in.from_eye + frame.eye.xyz;
    let texel = textureSample(ground_texture, smooth_sampler, in.uv);
    let earth = textureSample(colours, tiling_sampler, at.xy / 4.0, EARTH).rgb;
    let pixel_m = length(fwidth(at.xy));
    if in.paint.w > 0.99 {
        discard;
    }
    let normal = normalize(in.normal);
    // Grain gives the eye something to judge speed and distance by, and fades before it can shimmer.
    let clumps = 0.12 * noise(0.7 * at.xy) * saturate(1.0 - pixel_m) + 0.1 * noise(0.11 * at.xy) * saturate(1.0 - pixel_m / 6.0);
    let grain = earth.r / 0.49 - 1.0;
    let natural = texel.rgb * (1.0 + clumps + 0.5 * grain);
    let bare = smoothstep(0.15, 0.85, max(in.paint.y, in.paint.z) + 2.5 * clumps + grain);
    let albedo = mix(natural, earth * (1.0 + clumps), bare * saturate(8.0 * in.paint.x));
    let facing = mix(texel.a, saturate(dot(normal, frame.sun.xyz)), in.paint.x);
    // Beyond the map there is only its edge's colour, drawn out, so that soon gives way to a plain one.
    let plain = lit(vec3f(0.50, 0.60, 0.44), 0.55, vec3f(0.0, 0.0, 1.0));
    let colour = mix(lit(albedo, facing * sunlit(in.from_eye, normal), normal), plain, smoothstep(0.0, 0.09, beyond_map(at.xy)));
    return vec4f(hazed(submerged(colour, at), in.from_eye), 1.0);
}

// Its paint is a colour, and then 0 if that is all, 255 if it glows, or else one more than the layer of its texture.
@fragment
fn solid(in: Fragment) -> @location(0) vec4f {
    let code = i32(round(in.paint.w * 255.0));
    let is_textured = code > 0 && code < 255;
    let layer = select(0, code - 1, is_textured);
    let albedo = select(in.paint.rgb, textureSample(colours, tiling_sampler, in.uv, layer).rgb, is_textured);
    let relief = select(vec3f(0.5, 0.5, 0.6), textureSample(reliefs, tiling_sampler, in.uv, layer).rgb, is_textured);
    let across = dpdx(in.from_eye);
    let down = dpdy(in.from_eye);
    let face = cross(down, across);
    // Both sides of a face can be seen, but a line that stands for a road is lit as it asks.
    let is_behind = dot(in.normal, face) * dot(face, in.from_eye) > 0.0 && dot(in.normal, in.normal) > 0.6;
    let smooth_normal = normalize(in.normal) * select(1.0, -1.0, is_behind);
    let handed = sign(dpdx(in.uv.x) * dpdy(in.uv.y) - dpdy(in.uv.x) * dpdx(in.uv.y));
    let right = normalize(across * dpdy(in.uv.y) - down * dpdx(in.uv.y) + 1e-12) * handed;
    let up = normalize(across * dpdy(in.uv.x) - down * dpdx(in.uv.x) + 1e-12) * handed;
    let normal = normalize(smooth_normal + (2.0 * relief.x - 1.0) * right + (2.0 * relief.y - 1.0) * up);
    let sun_share = saturate(dot(normal, frame.sun.xyz)) * sunlit(in.from_eye, smooth_normal);
    let gloss = 1.0 - relief.z;
    let glint = 0.5 * gloss * pow(saturate(dot(normal, normalize(frame.sun.xyz - normalize(in.from_eye)))), 6.0 + 120.0 * gloss * gloss);
    let colour = select(lit(albedo, sun_share, normal) + SUNLIGHT * glint * sun_share, albedo * albedo, code == 255);
    return vec4f(hazed(submerged(colour, in.from_eye + frame.eye.xyz), in.from_eye), 1.0);
}

@fragment
fn water(in: Fragment) -> @location(0) vec4f {
    let ray = normalize(in.from_eye);
    let from_eye = in.from_eye;
    let at = from_eye.xy + frame.eye.xy;
    let pixel_m = length(fwidth(at));
    var slope = vec2f(0.0);
    for (var wave_m = 0.9; wave_m < 40.0; wave_m *= 3.3) {
        let cell = vec2f(0.8 * at.x + 0.6 * at.y, 0.45 * (0.8 * at.y - 0.6 * at.x)) / wave_m;
        slope += 0.09 * vec2f(noise(cell), noise(cell + 37.5)) * saturate(1.0 - 1.5 * pixel_m / wave_m);
    }
    let normal = normalize(vec3f(slope, 1.0));
    let mirrored = reflect(ray, normal);
    let sun_share = sunlit(from_eye, vec3f(0.0, 0.0, 1.0));
    let glint = pow(saturate(dot(mirrored, frame.sun.xyz)), 300.0) * sun_share;
    let share = saturate(0.08 + 0.8 * pow(1.0 - saturate(abs(dot(ray, normal))), 4.0) + 0.5 * slope.x + glint);
    let sky = sky_colour(vec3f(mirrored.xy, abs(mirrored.z))) * (0.7 + 0.3 * sun_share) + SUNLIGHT * glint;
    return vec4f(hazed(sky, from_eye), share);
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
    let ray = normalize(in.from_eye);
    let at = ray.xy / (abs(ray.z) + 0.12);
    let cloud = noise(1.3 * at) + 0.5 * noise(2.9 * at) + 0.25 * noise(6.7 * at) + 0.12 * noise(15.0 * at);
    return vec4f(sqrt(mix(sky_colour(ray), vec3f(0.92), 0.8 * smoothstep(0.1, 0.55, cloud) * smoothstep(0.01, 0.15, ray.z))), 1.0);
}
