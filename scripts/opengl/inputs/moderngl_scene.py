"""Draws without a window: transform feedback places points, a geometry shader makes each a crystal,
and a last pass outlines them from a multisampled texture of integers."""

import struct
import sys

import moderngl  # type: ignore[import]

COUNT = 200
SIZE = tuple(map(int, sys.argv[1].split("x")))

PLACE = """#version 330
out vec3 place;
void main() {
  float turn = 2.4 * gl_VertexID;
  place = vec3(sqrt(gl_VertexID / 240.0) * vec2(cos(turn), sin(turn)), 0.5 * sin(turn * 3));
}"""
HAND_ON = """#version 330
in vec3 place;
void main() { gl_Position = vec4(place, 1); }"""
CRYSTAL = """#version 330
layout(points) in;
layout(triangle_strip, max_vertices = 18) out;
layout(std140) uniform Shape { vec2 radius; float height; };
out vec3 uv;
flat out uint number;
void corner(vec2 way, float lift, int side) {
  gl_Position = gl_in[0].gl_Position + vec4(radius * way, -lift, 0);
  uv = vec3(0.5 * way + 0.5, side);
  number = uint(gl_PrimitiveIDIn + 1);
  EmitVertex();
}
void main() {
  for (int side = 0; side < 6; ++side) {
    vec2 turns = radians(60.0) * vec2(side, side + 1) + gl_PrimitiveIDIn;
    corner(vec2(0), height, side);
    corner(vec2(cos(turns.x), sin(turns.x)), 0.0, side);
    corner(vec2(cos(turns.y), sin(turns.y)), 0.0, side);
    EndPrimitive();
  }
}"""
FACET = """#version 330
uniform sampler2DArray facets;
in vec3 uv;
flat in uint number;
layout(location = 0) out vec4 color;
layout(location = 1) out uint owner;
void main() {
  color = texture(facets, uv);
  owner = number;
}"""
COVER = """#version 330
void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1); }"""
OUTLINE = """#version 330
uniform sampler2DMS colors;
uniform usampler2DMS owners;
out vec4 color;
void main() {
  ivec2 pixel = ivec2(gl_FragCoord);
  color = vec4(0, 0, 0, 1);
  for (int i = 0; i < 4; ++i) {
    uint beside = texelFetch(owners, max(pixel - 2, 0), i).r;
    bool is_edge = beside != texelFetch(owners, pixel, i).r;
    color.rgb += (is_edge ? vec3(1) : texelFetch(colors, pixel, i).rgb) / 4.0;
  }
}"""

context = moderngl.create_context(require=330, standalone=True, backend="egl")
picture = context.simple_framebuffer(SIZE)
picture.use()

places = context.buffer(reserve=12 * COUNT)
placing = context.program(vertex_shader=PLACE, varyings=["place"])
context.vertex_array(placing, []).transform(places, moderngl.POINTS, COUNT)

texels = [
    (40 * z + 40, 16 * x, 255 - 12 * y) for z in range(6) for y in range(16) for x in range(16)
]
facets = context.texture_array((16, 16, 6), 3, bytes(byte for texel in texels for byte in texel))
facets.use(0)
context.sampler(repeat_x=False, repeat_y=False).use(0)
context.buffer(struct.pack("4f", 0.075, 0.1, 0.3, 0)).bind_to_uniform_block(0)
colors = context.texture(SIZE, 4, samples=4)
owners = context.texture(SIZE, 1, samples=4, dtype="u1")
crystals = context.framebuffer([colors, owners], context.depth_renderbuffer(SIZE, samples=4))
crystals.use()
crystals.clear()
context.enable(moderngl.DEPTH_TEST)
drawing = context.program(vertex_shader=HAND_ON, geometry_shader=CRYSTAL, fragment_shader=FACET)
context.vertex_array(drawing, [(places, "3f", "place")]).render(moderngl.POINTS)

picture.use()
context.disable(moderngl.DEPTH_TEST)
outlining = context.program(vertex_shader=COVER, fragment_shader=OUTLINE)
for unit, (name, texture) in enumerate({"colors": colors, "owners": owners}.items(), 1):
    texture.use(unit)
    outlining[name] = unit
context.vertex_array(outlining, []).render(vertices=3)
picture.read()
