/* The C interface, in the shared library touchstone_c. docs/guides/c-interface.md introduces it.
 *
 * - A call that can fail returns a status, and never throws or aborts. touchstone_message() says
 *   what went wrong. A failed call makes no handle and changes no object.
 * - A handle that is null, released or of another type is reported, not followed.
 * - Set a struct's `struct_size` to its sizeof. In every other member, zero or null is the default;
 *   a setting for which zero would mean something else is given by pointer.
 * - Structs grow only at their end, so a program built with an earlier header keeps working.
 * - Nothing that you pass is used after the call returns. Text and paths are UTF-8.
 * - Text that you are given lasts until the same thread calls the same function again.
 * - Any thread may make any call. Calls on one builder or device take turns.
 */
#ifndef TOUCHSTONE_TOUCHSTONE_H
#define TOUCHSTONE_TOUCHSTONE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifndef _WIN32
#pragma GCC visibility push(default)
#endif

/* 0, 1, 2 and 77 mean what the program's exit statuses mean. */
typedef enum TouchstoneStatus {
  TOUCHSTONE_OK = 0,
  TOUCHSTONE_DIFFERS = 1, /* The picture was judged, and failed. */
  TOUCHSTONE_BAD_INPUT = 2,
  TOUCHSTONE_BAD_HANDLE = 3,
  TOUCHSTONE_OUT_OF_MEMORY = 4,
  TOUCHSTONE_FAILED = 5, /* The system refused something else, such as a thread. */
  TOUCHSTONE_NO_DEVICE = 77
} TouchstoneStatus;

/* Why this thread's last call that returns a status failed; empty if it did not. Never null. */
const char* touchstone_message(void);
/* Such as "1.0.0". */
const char* touchstone_version(void);
/* The software device's bytes change only when this does. */
int32_t touchstone_pixel_rules_version(void);

typedef struct TouchstoneTexture TouchstoneTexture;
typedef struct TouchstoneProgram TouchstoneProgram;
typedef struct TouchstoneBuilder TouchstoneBuilder;
typedef struct TouchstoneFrame TouchstoneFrame;
typedef struct TouchstoneDevice TouchstoneDevice;

/* Ends a handle of any type; null is allowed. Builders and frames keep all that they use. */
TouchstoneStatus touchstone_release(const void* handle);

/* Pictures and textures */

enum { TOUCHSTONE_FORMAT_RGBA8, TOUCHSTONE_FORMAT_BGRA8 };

/* A picture in your memory, at any alignment. Bytes between rows are never touched. */
typedef struct TouchstonePixels {
  size_t struct_size;
  void* data;
  size_t data_size; /* In bytes; it must reach the end of the last row. */
  int32_t width;
  int32_t height;
  size_t pitch; /* In bytes, from row to row. By default 4 * width. */
  uint32_t format;
  uint32_t bottom_up; /* Not 0 if the bottom row comes first, as glReadPixels has it. */
} TouchstonePixels;

/* Replaces the file whole or not at all. */
TouchstoneStatus touchstone_save_png(const TouchstonePixels* pixels, const char* path);

enum {
  TOUCHSTONE_MIPS_DEFAULT, /* A file's own chain if it has one, else BOX. */
  TOUCHSTONE_MIPS_NONE,
  TOUCHSTONE_MIPS_BOX,
  TOUCHSTONE_MIPS_LINEAR_LIGHT
};

TouchstoneStatus touchstone_texture_create(const TouchstonePixels* pixels, uint32_t mips,
                                           TouchstoneTexture** texture);
/* From your own chain. Each level halves the sides, rounding down; it may stop short of 1x1. */
TouchstoneStatus touchstone_texture_from_levels(const TouchstonePixels* levels, size_t count,
                                                TouchstoneTexture** texture);
/* From a picture file in any supported format. */
TouchstoneStatus touchstone_texture_load(const char* path, uint32_t mips,
                                         TouchstoneTexture** texture);
TouchstoneStatus touchstone_texture_size(const TouchstoneTexture* texture, int32_t* width,
                                         int32_t* height);
/* Copies a picture's level 0 into `target`, which must have its size. */
TouchstoneStatus touchstone_texture_read(const TouchstoneTexture* texture,
                                         const TouchstonePixels* target);

enum { TOUCHSTONE_TARGET_COLOR, TOUCHSTONE_TARGET_DEPTH };

/* A texture that passes draw to, and whose contents each device holds for itself. A color target
 * starts opaque black, and has mips only with TOUCHSTONE_MIPS_BOX. A depth target has a depth and a
 * stencil value for each pixel, which start at 0. */
TouchstoneStatus touchstone_target_create(uint32_t kind, int32_t width, int32_t height,
                                          uint32_t mips, TouchstoneTexture** texture);

/* Programs read and draw these. docs/guides/programs.md says how each lies in 32-bit words. */
enum {
  TOUCHSTONE_TEXELS_RGBA8,
  TOUCHSTONE_TEXELS_SRGBA8,
  TOUCHSTONE_TEXELS_RGB565,
  TOUCHSTONE_TEXELS_RG11B10F,
  TOUCHSTONE_TEXELS_RGBA16,
  TOUCHSTONE_TEXELS_RGBA16F,
  TOUCHSTONE_TEXELS_RGBA32F,
  TOUCHSTONE_TEXELS_RGBA32I,
  TOUCHSTONE_TEXELS_RGBA32U,
  TOUCHSTONE_TEXELS_DEPTH32F,
  TOUCHSTONE_TEXELS_DEPTH16,
  TOUCHSTONE_TEXELS_STENCIL8
};
enum {
  TOUCHSTONE_SHAPE_PLANE,
  TOUCHSTONE_SHAPE_ARRAY,
  TOUCHSTONE_SHAPE_CUBE,
  TOUCHSTONE_SHAPE_VOLUME
};

/* A picture of one of those formats. `words` has level 0, top row first, and then any more levels.
 */
TouchstoneStatus touchstone_texture_from_texels(uint32_t format, int32_t width, int32_t height,
                                                const uint32_t* words, size_t word_count,
                                                TouchstoneTexture** texture);
/* A color or depth target of one of them, with 1, 2, 4 or 8 samples. */
TouchstoneStatus touchstone_target_create_with(uint32_t format, int32_t width, int32_t height,
                                               int32_t samples, TouchstoneTexture** texture);
/* One texture of pictures and targets: the `layers` of level 0, and then those of any more levels.
 * Given level 0 alone, it has the mips that all its pictures have, unless it is a volume. */
TouchstoneStatus touchstone_texture_stack(uint32_t shape, const TouchstoneTexture* const* parts,
                                          size_t count, size_t layers, TouchstoneTexture** texture);

/* Draws. docs/reference/pixel-rules.md says what each state does. Every color is 0xAARRGGBB. */

enum {
  TOUCHSTONE_PRIMITIVE_TRIANGLES,
  TOUCHSTONE_PRIMITIVE_STRIP,
  TOUCHSTONE_PRIMITIVE_FAN,
  TOUCHSTONE_PRIMITIVE_LINES,
  TOUCHSTONE_PRIMITIVE_POINTS
};
enum { TOUCHSTONE_FILTER_BILINEAR, TOUCHSTONE_FILTER_POINT, TOUCHSTONE_FILTER_TRILINEAR };
enum { TOUCHSTONE_TEXEL_FILTER_LINEAR, TOUCHSTONE_TEXEL_FILTER_NEAREST };
enum { TOUCHSTONE_MIP_FILTER_NEAREST, TOUCHSTONE_MIP_FILTER_LINEAR, TOUCHSTONE_MIP_FILTER_NONE };
enum {
  TOUCHSTONE_ADDRESS_WRAP,
  TOUCHSTONE_ADDRESS_CLAMP,
  TOUCHSTONE_ADDRESS_MIRROR,
  TOUCHSTONE_ADDRESS_BORDER
};
enum {
  TOUCHSTONE_COMPARE_ALWAYS,
  TOUCHSTONE_COMPARE_NEVER,
  TOUCHSTONE_COMPARE_LESS,
  TOUCHSTONE_COMPARE_LESS_EQUAL,
  TOUCHSTONE_COMPARE_EQUAL,
  TOUCHSTONE_COMPARE_NOT_EQUAL,
  TOUCHSTONE_COMPARE_GREATER_EQUAL,
  TOUCHSTONE_COMPARE_GREATER
};
enum {
  TOUCHSTONE_FACTOR_ZERO,
  TOUCHSTONE_FACTOR_ONE,
  TOUCHSTONE_FACTOR_SOURCE_COLOR,
  TOUCHSTONE_FACTOR_INVERSE_SOURCE_COLOR,
  TOUCHSTONE_FACTOR_SOURCE_ALPHA,
  TOUCHSTONE_FACTOR_INVERSE_SOURCE_ALPHA,
  TOUCHSTONE_FACTOR_DESTINATION_COLOR,
  TOUCHSTONE_FACTOR_INVERSE_DESTINATION_COLOR,
  TOUCHSTONE_FACTOR_DESTINATION_ALPHA,
  TOUCHSTONE_FACTOR_INVERSE_DESTINATION_ALPHA,
  TOUCHSTONE_FACTOR_CONSTANT_COLOR,
  TOUCHSTONE_FACTOR_INVERSE_CONSTANT_COLOR,
  TOUCHSTONE_FACTOR_CONSTANT_ALPHA,
  TOUCHSTONE_FACTOR_INVERSE_CONSTANT_ALPHA,
  TOUCHSTONE_FACTOR_SOURCE_ALPHA_SATURATE
};
enum {
  TOUCHSTONE_EQUATION_ADD,
  TOUCHSTONE_EQUATION_SUBTRACT,
  TOUCHSTONE_EQUATION_REVERSE_SUBTRACT,
  TOUCHSTONE_EQUATION_MIN,
  TOUCHSTONE_EQUATION_MAX
};
enum {
  TOUCHSTONE_LOGIC_CLEAR,
  TOUCHSTONE_LOGIC_AND,
  TOUCHSTONE_LOGIC_AND_REVERSE,
  TOUCHSTONE_LOGIC_COPY,
  TOUCHSTONE_LOGIC_AND_INVERTED,
  TOUCHSTONE_LOGIC_NO_OP,
  TOUCHSTONE_LOGIC_XOR,
  TOUCHSTONE_LOGIC_OR,
  TOUCHSTONE_LOGIC_NOR,
  TOUCHSTONE_LOGIC_EQUIVALENT,
  TOUCHSTONE_LOGIC_INVERT,
  TOUCHSTONE_LOGIC_OR_REVERSE,
  TOUCHSTONE_LOGIC_COPY_INVERTED,
  TOUCHSTONE_LOGIC_OR_INVERTED,
  TOUCHSTONE_LOGIC_NAND,
  TOUCHSTONE_LOGIC_SET
};
enum {
  TOUCHSTONE_STENCIL_KEEP,
  TOUCHSTONE_STENCIL_ZERO,
  TOUCHSTONE_STENCIL_REPLACE,
  TOUCHSTONE_STENCIL_INCREMENT,
  TOUCHSTONE_STENCIL_DECREMENT,
  TOUCHSTONE_STENCIL_INVERT,
  TOUCHSTONE_STENCIL_INCREMENT_WRAP,
  TOUCHSTONE_STENCIL_DECREMENT_WRAP
};
enum { TOUCHSTONE_WINDING_COUNTER_CLOCKWISE, TOUCHSTONE_WINDING_CLOCKWISE };
enum { TOUCHSTONE_SHADING_SMOOTH, TOUCHSTONE_SHADING_FLAT_FIRST, TOUCHSTONE_SHADING_FLAT_LAST };
enum { TOUCHSTONE_POLYGON_FILL, TOUCHSTONE_POLYGON_LINES, TOUCHSTONE_POLYGON_POINTS };
enum { TOUCHSTONE_CONVENTION_OPENGL, TOUCHSTONE_CONVENTION_DIRECT3D, TOUCHSTONE_CONVENTION_VULKAN };
enum { TOUCHSTONE_CULL_NONE, TOUCHSTONE_CULL_CLOCKWISE, TOUCHSTONE_CULL_COUNTER_CLOCKWISE };
enum {
  TOUCHSTONE_COMBINE_MODULATE,
  TOUCHSTONE_COMBINE_MODULATE2X,
  TOUCHSTONE_COMBINE_ADD,
  TOUCHSTONE_COMBINE_TEXTURE_ALPHA,
  TOUCHSTONE_COMBINE_DETAIL
};

/* Direct3D's D3DTLVERTEX. A struct that has no `struct_size` will never grow. */
typedef struct TouchstoneVertex {
  float x, y, z, rhw;
  uint32_t color, specular;
  float u, v;
} TouchstoneVertex;

/* The same, before clipping and the division by w: what a vertex shader gives. */
typedef struct TouchstoneClipVertex {
  float x, y, z, w;
  uint32_t color, specular;
  float u, v;
} TouchstoneClipVertex;

typedef struct TouchstoneRect {
  int32_t x, y, width, height;
} TouchstoneRect;

/* Two of TOUCHSTONE_FACTOR_*. */
typedef struct TouchstoneBlend {
  uint32_t source, destination;
} TouchstoneBlend;

typedef struct TouchstoneAlphaTest {
  uint32_t compare;
  uint32_t reference; /* 0 to 255. */
} TouchstoneAlphaTest;

/* Added to a triangle's depth, as by glPolygonOffset(slope, constant). */
typedef struct TouchstoneDepthBias {
  float constant, slope;
  float clamp; /* The most that is added if it is positive, or taken if it is negative. */
} TouchstoneDepthBias;

/* A filter in full. The defaults are those of TOUCHSTONE_FILTER_BILINEAR. */
typedef struct TouchstoneFilter {
  size_t struct_size;
  uint32_t minify, magnify; /* TOUCHSTONE_TEXEL_FILTER_*. */
  uint32_t mip;             /* TOUCHSTONE_MIP_FILTER_*. */
  float level_bias;
  const float* max_level; /* By default 1000. */
  float min_level;
  uint32_t reserved; /* Ignored. */
} TouchstoneFilter;

typedef struct TouchstoneStencil {
  size_t struct_size;
  uint32_t compare;
  uint32_t reference;              /* 0 to 255, like the masks. */
  uint32_t fail, depth_fail, pass; /* TOUCHSTONE_STENCIL_*. */
  uint32_t reserved;               /* Ignored. */
  const uint32_t* read_mask;       /* By default 255, like the next. */
  const uint32_t* write_mask;
} TouchstoneStencil;

/* How clip-space vertices reach the screen. docs/guides/geometry.md has the rules. */
typedef struct TouchstoneClipSpace {
  size_t struct_size;
  uint32_t convention;
  uint32_t clip_plane_count; /* Up to 8. */
  const float* clip_planes;  /* a, b, c and d for each; it keeps ax + by + cz + dw >= 0. */
  const float* viewport;     /* x, y, width and height. By default the whole target. */
  const float* depth_range;  /* Of the near and far planes. By default 0 and 1. */
  uint32_t clamp_depth;      /* Not 0 to leave out those two planes. */
  uint32_t reserved;         /* Ignored. */
} TouchstoneClipSpace;

typedef struct TouchstoneStage2 {
  size_t struct_size;
  const TouchstoneTexture* texture; /* Required. */
  uint32_t filter;
  uint32_t address_u, address_v;
  uint32_t combine;
  const float* uv;      /* A pair for each vertex. By default the first uv, times `tiling`. */
  const float* tiling;  /* By default 1. */
  const float* opacity; /* For TOUCHSTONE_COMBINE_DETAIL. By default 1. */
  const TouchstoneFilter* full_filter; /* Takes the place of `filter`. */
  uint32_t border;
  uint32_t reserved; /* Ignored. */
} TouchstoneStage2;

/* Programs: one stage of a shader, with values for its uniforms and textures. A draw keeps the
 * values that it was given. docs/guides/programs.md is the guide. */

enum { TOUCHSTONE_STAGE_VERTEX, TOUCHSTONE_STAGE_FRAGMENT, TOUCHSTONE_STAGE_GEOMETRY };

typedef struct TouchstoneProgramSource {
  size_t struct_size;
  uint32_t stage;
  uint32_t reserved; /* Ignored. */
  const char* path;  /* Of GLSL or SPIR-V. Give this, or one of the next two. */
  const char* glsl;
  const void* spirv;
  size_t spirv_size;       /* In bytes. */
  const char* name;        /* What messages call it. By default its path. */
  const char* entry_point; /* By default the only one of its stage. */
} TouchstoneProgramSource;

/* How a program reads a texture. */
typedef struct TouchstoneSampling {
  size_t struct_size;
  uint32_t filter;
  uint32_t address_u, address_v, address_w;
  const TouchstoneFilter* full_filter; /* Takes the place of `filter`. */
  float border[4];
  const uint32_t* compare; /* For a shadow sampler. By default TOUCHSTONE_COMPARE_LESS_EQUAL. */
  const char* swizzle;     /* Four of the letters "rgba01". By default "rgba". */
  int32_t anisotropy;      /* The most taps, up to 16. By default 1. */
  uint32_t srgb;           /* Not 0 to read RGBA8 as SRGBA8. */
  uint32_t seams;          /* Not 0 to filter each face of a cube by itself. */
  uint32_t reserved;       /* Ignored. */
} TouchstoneSampling;

/* Every uniform starts at 0. */
TouchstoneStatus touchstone_program_create(const TouchstoneProgramSource* source,
                                           TouchstoneProgram** program);
/* The numbers that a fragment program takes from each vertex. */
TouchstoneStatus touchstone_program_varying_count(const TouchstoneProgram* program, size_t* count);
/* Both set a uniform of any type, such as "lights[2].color". Matrices go column by column. */
TouchstoneStatus touchstone_program_set_floats(TouchstoneProgram* program, const char* name,
                                               const float* values, size_t count);
TouchstoneStatus touchstone_program_set_doubles(TouchstoneProgram* program, const char* name,
                                                const double* values, size_t count);
/* `sampling` may be null. */
TouchstoneStatus touchstone_program_set_texture(TouchstoneProgram* program, const char* name,
                                                const TouchstoneTexture* texture,
                                                const TouchstoneSampling* sampling);

enum {
  TOUCHSTONE_ATTRIBUTE_FLOAT32,
  TOUCHSTONE_ATTRIBUTE_FLOAT16,
  TOUCHSTONE_ATTRIBUTE_FLOAT64,
  TOUCHSTONE_ATTRIBUTE_INT8,
  TOUCHSTONE_ATTRIBUTE_UINT8,
  TOUCHSTONE_ATTRIBUTE_INT16,
  TOUCHSTONE_ATTRIBUTE_UINT16,
  TOUCHSTONE_ATTRIBUTE_INT32,
  TOUCHSTONE_ATTRIBUTE_UINT32
};

/* Where one location of a vertex program's inputs comes from. */
typedef struct TouchstoneAttribute {
  size_t struct_size;
  const void* data; /* From the first element on, at any alignment. */
  size_t data_size; /* In bytes. */
  size_t stride;    /* In bytes, from element to element. With 0, there is just one. */
  uint32_t location;
  int32_t components; /* 1 to 4. */
  uint32_t type;
  uint32_t normalized; /* Not 0 if an integer's greatest value stands for 1. */
  uint32_t divisor;    /* If not 0, an element serves that many instances, not a vertex. */
  uint32_t reserved;   /* Ignored. */
} TouchstoneAttribute;

/* What a draw has in place of its vertices. */
typedef struct TouchstoneVertexStage {
  size_t struct_size;
  const TouchstoneProgram* program; /* Required. */
  const TouchstoneAttribute* attributes;
  size_t attribute_count;
  const uint32_t* instances; /* By default 1. */
  int32_t first_vertex;      /* The number of the first, or what is added to each index. */
  uint32_t rectangular_lines;
  const TouchstoneProgram* geometry; /* It runs on each primitive. */
  const uint32_t* layer; /* Keeps only the primitives to which that gives this gl_Layer. */
} TouchstoneVertexStage;

typedef struct TouchstoneDraw {
  size_t struct_size;
  const char* name;
  const TouchstoneVertex* vertices;
  size_t vertex_count;
  const void* indices; /* By default the vertices in order. */
  size_t index_count;
  uint32_t index_bits; /* 16 or 32, the default. */
  uint32_t primitive;

  const TouchstoneTexture* texture;
  uint32_t filter;
  uint32_t address_u, address_v;
  uint32_t depth_test;
  uint32_t depth_write;
  uint32_t cull;
  const TouchstoneBlend* blend;       /* By default off. */
  const TouchstoneBlend* blend_alpha; /* By default as `blend`. */
  const TouchstoneAlphaTest* alpha_test;
  const char* color_mask; /* Any letters of "rgba". By default "rgb". */
  const TouchstoneRect* scissor;
  const uint32_t* fog;
  const TouchstoneStage2* stage2;
  uint32_t specular;
  uint32_t reserved; /* Ignored. */

  const TouchstoneClipVertex* clip_vertices; /* In place of `vertices`. */
  const TouchstoneClipSpace* clip_space;     /* For those. By default OpenGL's. */

  const TouchstoneFilter* full_filter; /* Takes the place of `filter`. */
  uint32_t border;                     /* The color, for TOUCHSTONE_ADDRESS_BORDER. */
  uint32_t front_face;                 /* TOUCHSTONE_WINDING_*, as seen on the screen. */
  const TouchstoneStencil* stencil;
  const TouchstoneStencil* stencil_back; /* For back faces. By default as `stencil`. */
  float blend_constant[4];               /* Red, green, blue and alpha. */
  uint32_t blend_equation;
  uint32_t reserved2;                   /* Ignored. */
  const uint32_t* blend_alpha_equation; /* By default as `blend_equation`. */
  const uint32_t* logic_op;             /* TOUCHSTONE_LOGIC_*. Takes the place of blending. */
  uint32_t shading;
  uint32_t polygon_mode;
  float point_size, line_width; /* In pixels. By default 1. */
  TouchstoneDepthBias depth_bias;

  uint32_t centered_samples;   /* Not 0 to take all of a pixel's samples at its center. */
  const uint32_t* sample_mask; /* 0 to 255, the default. */
  uint32_t alpha_to_coverage;
  uint32_t counted; /* Not 0 to have TouchstoneCounts count its samples. */

  const TouchstoneProgram* program; /* For its fragments, in place of the fixed stages. */
  /* Its varyings for each vertex. By default the vertex's color, specular, uv and uv2. */
  const float* varyings;
  const TouchstoneVertexStage* vertex_stage; /* It gives clip space. */
  /* Five bytes: the color targets whose red, green, blue and alpha may be written, and those that
   * are blended, with a bit for each. By default all. */
  const uint8_t* targets;
  /* The factors that take a program's second output in place of its first: 1 for the source's, and
   * 2 for the destination's. */
  uint32_t blend_second, blend_alpha_second;
} TouchstoneDraw;

/* Sets what it names, within `rect` if it has one. */
typedef struct TouchstoneClear {
  size_t struct_size;
  const uint32_t* color;
  const float* depth;
  const TouchstoneRect* rect;
  const uint32_t* stencil; /* 0 to 255. */
  const double* value;     /* Four channels, as a program would give them, in place of `color`. */
  uint32_t undefined;      /* Not 0 if a GPU may leave anything there, as in new memory. */
  uint32_t reserved;       /* Ignored. */
} TouchstoneClear;

/* Puts pixels of a texture's level 0 into the pass's color target as they are or, if it is a depth
 * target, into the pass's. What lies outside either is left out. Several samples are resolved. */
typedef struct TouchstoneCopy {
  size_t struct_size;
  const TouchstoneTexture* source; /* Required. */
  const TouchstoneRect* rect;      /* Of the source. By default all of it. */
  int32_t to_x, to_y;              /* Where the top-left pixel of `rect` goes. */
  uint32_t no_depth, no_stencil;   /* Not 0 to leave those as they are. */
} TouchstoneCopy;

/* The targets that commands draw to, all of one size. docs/guides/passes.md has the rules. */
typedef struct TouchstonePass {
  size_t struct_size;
  const char* name;
  const TouchstoneTexture* color;              /* Without one, only depth and stencil are drawn. */
  const TouchstoneTexture* depth;              /* Without one, the pass has its own. */
  const TouchstoneTexture* const* more_colors; /* For a program's outputs from location 1 on. */
  size_t more_color_count;
} TouchstonePass;

/* Frames. Each starts in its main pass, whose color target is the picture. */

/* With new targets. */
TouchstoneStatus touchstone_builder_create(int32_t width, int32_t height,
                                           TouchstoneBuilder** builder);
/* With targets that you have. `main_pass` needs a color target. */
TouchstoneStatus touchstone_builder_create_onto(const TouchstonePass* main_pass,
                                                TouchstoneBuilder** builder);
/* A new handle to the main pass's TOUCHSTONE_TARGET_COLOR or TOUCHSTONE_TARGET_DEPTH. */
TouchstoneStatus touchstone_builder_target(TouchstoneBuilder* builder, uint32_t kind,
                                           TouchstoneTexture** texture);
TouchstoneStatus touchstone_builder_draw(TouchstoneBuilder* builder, const TouchstoneDraw* draw);
TouchstoneStatus touchstone_builder_clear(TouchstoneBuilder* builder, const TouchstoneClear* clear);
TouchstoneStatus touchstone_builder_copy(TouchstoneBuilder* builder, const TouchstoneCopy* copy);
/* It goes on from what earlier passes left in its targets. Null goes back to the main pass. */
TouchstoneStatus touchstone_builder_begin_pass(TouchstoneBuilder* builder,
                                               const TouchstonePass* pass);
/* Marks where the scene ends and what is drawn over it begins. */
TouchstoneStatus touchstone_builder_begin_overlay(TouchstoneBuilder* builder);
/* Hands over the commands, and leaves the builder as new, with the same main pass. */
TouchstoneStatus touchstone_builder_finish(TouchstoneBuilder* builder, TouchstoneFrame** frame);

/* From a frame file, a scene file or a model. For the last two, a size other than 0x0 replaces the
 * file's own. */
TouchstoneStatus touchstone_frame_load(const char* path, int32_t width, int32_t height,
                                       TouchstoneFrame** frame);

/* These are for scenes and models, and replace what the file says. */
typedef struct TouchstoneLoadOptions {
  size_t struct_size;
  int32_t width, height;
  const uint32_t* background; /* It may be transparent. */
  int32_t supersample;        /* 1 to 16. */
  uint32_t orthographic;
  const float* view;     /* Yaw and pitch, in degrees; docs/guides/views.md has examples. */
  const char* up;        /* "x", "y", "z", "-x", "-y" or "-z". */
  const char* animation; /* Its name or number. With only `time`, the first. */
  const double* time;    /* In seconds. With neither, a model is at rest. */
} TouchstoneLoadOptions;

/* The same. `options` may be null. */
TouchstoneStatus touchstone_frame_load_with(const char* path, const TouchstoneLoadOptions* options,
                                            TouchstoneFrame** frame);
/* As a frame file that renders to the same bytes, with its textures and buffers beside it. */
TouchstoneStatus touchstone_frame_save(const TouchstoneFrame* frame, const char* path);
/* Of the picture that it renders to. */
TouchstoneStatus touchstone_frame_size(const TouchstoneFrame* frame, int32_t* width,
                                       int32_t* height);
/* As touchstone_builder_target. A supersampled frame's targets are larger than its picture. */
TouchstoneStatus touchstone_frame_target(const TouchstoneFrame* frame, uint32_t kind,
                                         TouchstoneTexture** texture);

/* Rendering */

enum { TOUCHSTONE_DEVICE_SOFTWARE, TOUCHSTONE_DEVICE_VULKAN };

typedef struct TouchstoneDeviceOptions {
  size_t struct_size;
  uint32_t kind;
  int32_t threads;     /* By default the cores that the process may use. */
  const char* name;    /* A SIMD target, or part of a GPU's name. By default the best. */
  uint32_t keep_depth; /* Not 0 to have renderings hold the depth buffer. */
  uint32_t reserved;   /* Ignored. */
} TouchstoneDeviceOptions;

/* `options` may be null. Gives TOUCHSTONE_NO_DEVICE if this machine has no such GPU. */
TouchstoneStatus touchstone_device_create(const TouchstoneDeviceOptions* options,
                                          TouchstoneDevice** device);
/* The SIMD target or the GPU in use. */
TouchstoneStatus touchstone_device_name(TouchstoneDevice* device, const char** name);

typedef struct TouchstoneRendering {
  size_t struct_size;
  uint64_t dropped;     /* Primitives with a corner that is too far or not finite. */
  const char* warnings; /* A line each. */
  /* One for each pixel, top row first; null unless the device keeps depth. It lasts until the
   * device renders again or is released. */
  const float* depth;
} TouchstoneRendering;

/* Starts every target afresh. `target` must have the frame's size. `rendering` may be null. */
TouchstoneStatus touchstone_render(TouchstoneDevice* device, const TouchstoneFrame* frame,
                                   const TouchstonePixels* target, TouchstoneRendering* rendering);

typedef struct TouchstoneCounts {
  size_t struct_size;
  uint64_t dropped; /* As in TouchstoneRendering. */
  uint64_t passed;  /* The samples of `counted` draws that passed every test. */
} TouchstoneCounts;

/* Draws `frame` over what earlier calls left in its targets. The device holds each until no handle,
 * builder or frame has it. `counts` may be null. */
TouchstoneStatus touchstone_device_go_on(TouchstoneDevice* device, const TouchstoneFrame* frame,
                                         TouchstoneCounts* counts);

/* Where to put what a target holds: a color target's `color` or, if its format is not an 8-bit one,
 * its `words`; or a depth target's `depth`, `stencil` or both. */
typedef struct TouchstoneRead {
  size_t struct_size;
  const TouchstoneRect* rect;    /* Within the target, with y from the top. By default all of it. */
  const TouchstonePixels* color; /* Of that size. */
  float* depth;                  /* One for each pixel, top row first, like the next. */
  uint8_t* stencil;
  size_t capacity; /* How many values each of those two, or the next, has room for. */
  uint32_t* words;
} TouchstoneRead;

/* What touchstone_device_go_on has left in `target`. */
TouchstoneStatus touchstone_device_read(TouchstoneDevice* device, const TouchstoneTexture* target,
                                        const TouchstoneRead* read);

/* Judging. A picture that fails gives TOUCHSTONE_DIFFERS, and the message says how. */

/* The pixels to leave out. Those that a loaded frame's file names are left out too. */
typedef struct TouchstoneIgnore {
  size_t struct_size;
  const TouchstoneRect* rects; /* With y counted from the top. */
  size_t rect_count;
  const TouchstonePixels* mask; /* Of the picture's size: white where ignored, on opaque black. */
} TouchstoneIgnore;

/* Compares exactly with GOLDEN/NAME.png, and leaves in OUT a result that the program can report and
 * approve. The folders may be null, for "golden" and "touchstone-out". */
TouchstoneStatus touchstone_check_golden(const TouchstonePixels* pixels, const char* name,
                                         const char* golden, const char* out);

typedef struct TouchstoneGoldenOptions {
  size_t struct_size;
  const char* golden;
  const char* out;
  const TouchstoneFrame* frame; /* What was drawn, so that a failure names a draw. */
  const TouchstoneIgnore* ignore;
  const char* gpu;     /* What drew it, for reports. */
  uint32_t threshold;  /* A pixel differs if a channel is off by more levels, 0 to 255. */
  uint32_t max_pixels; /* How many may differ. */
} TouchstoneGoldenOptions;

/* The same. `options` may be null. */
TouchstoneStatus touchstone_check_golden_with(const TouchstonePixels* pixels, const char* name,
                                              const TouchstoneGoldenOptions* options);

typedef struct TouchstoneVerifyOptions {
  size_t struct_size;
  const char* profile;        /* A built-in profile's name, or a profile file. */
  int32_t subpixel_bits;      /* By default the profile's. */
  int32_t threads;            /* By default the cores that the process may use. */
  const double* max_unproven; /* The share of unproven pixels that fails a shot. By default 0.1. */
  const TouchstoneIgnore* ignore;
} TouchstoneVerifyOptions;

typedef struct TouchstoneVerdict {
  size_t struct_size;
  uint64_t outside;         /* Pixels outside their bounds. */
  double unproven;          /* The share of pixels whose bounds are too wide to prove anything. */
  int32_t worst_x, worst_y; /* -1 if no pixel is outside. */
  const char* cause;        /* A common mistake that accounts for the shot, or empty. */
  const char* text;         /* As `touchstone verify` prints it, with the draws to blame. */
  const char* json;         /* As it does with --json. */
  const char* causes;       /* All such mistakes, between commas. `cause` is the first. */
  uint64_t unexplained;     /* Of the pixels outside, those that no cause accounts for. */
  const char* fill_rule; /* What the shot was judged by: "top_left", "bottom_left" or "either". */
  uint64_t ignored;      /* Pixels that were left out. */
} TouchstoneVerdict;

/* Could a correct GPU have drawn `shot` from `frame`? `options` and `verdict` may be null. */
TouchstoneStatus touchstone_verify(const TouchstoneFrame* frame, const TouchstonePixels* shot,
                                   const TouchstoneVerifyOptions* options,
                                   TouchstoneVerdict* verdict);

typedef struct TouchstoneExplanation {
  size_t struct_size;
  uint32_t color; /* Always the pixel that the software device renders. */
  float depth;
  uint32_t low, high; /* The bounds of each channel. */
  size_t step_count;  /* The fragments, clears and copies that reach the pixel. */
  const char* text;   /* The steps, as `touchstone explain` prints it. */
  const char* json;   /* As it does with --json. */
} TouchstoneExplanation;

/* The history of one pixel, with y counted from the top. `options` may be null. */
TouchstoneStatus touchstone_explain(const TouchstoneFrame* frame, int32_t x, int32_t y,
                                    const TouchstoneVerifyOptions* options,
                                    TouchstoneExplanation* explanation);
/* The same for a pixel of a pass's color target, or else of its depth target. `pass` is its name or
 * its number; "0" and "main" are the main pass. */
TouchstoneStatus touchstone_explain_pass(const TouchstoneFrame* frame, const char* pass, int32_t x,
                                         int32_t y, const TouchstoneVerifyOptions* options,
                                         TouchstoneExplanation* explanation);

#ifndef _WIN32
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
