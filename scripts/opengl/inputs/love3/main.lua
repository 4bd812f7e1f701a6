-- Instances of an array texture, drawn with depth to two multisampled canvases, one of floats.
local graphics = love.graphics
local tile, places, colors, glows, paint, compose
local time = 0
local count = 300

local function layer(index)
  local pixels = love.image.newImageData(32, 32)
  pixels:mapPixel(function(x, y)
    local stripe = math.floor((x + index * y) / 6) % 2
    return stripe * index / 3, 1 - y / 40, 1 - stripe * x / 31, 1
  end)
  return pixels
end

function love.load()
  tile = graphics.newMesh({ { -1, -1, 0, 0 }, { 1, -1, 1, 0 }, { 1, 1, 1, 1 }, { -1, 1, 0, 1 } })
  local rows = {}
  for i = 1, count do rows[i] = { 16 * math.sqrt(i), 2.4 * i } end
  places = graphics.newMesh({ { "place", "float", 2 } }, rows, nil, "static")
  tile:attachAttribute("place", places, "perinstance")
  local width, height = graphics.getDimensions()
  colors = graphics.newCanvas(width, height, { msaa = 4 })
  glows = graphics.newCanvas(width, height, { msaa = 4, format = "rgba16f" })
  paint = graphics.newShader([[#pragma language glsl3
    #ifdef VERTEX
    flat out int index;
    attribute vec2 place;
    uniform float time;
    vec4 position(mat4 transform, vec4 corner) {
      index = love_InstanceID;
      vec2 way = vec2(cos(place.y + time), sin(place.y + time));
      vec2 at = mat2(way, -way.y, way.x) * (22.0 * corner.xy + vec2(place.x, 0));
      return transform * vec4(at + love_ScreenSize.xy / 2.0, corner.x, 1);
    }
    #else
    flat in int index;
    uniform ArrayImage layers;
    void effect() {
      love_Canvases[0] = Texel(layers, vec3(VaryingTexCoord.xy, index % 3));
      love_Canvases[1] = vec4((index & 7) == 0 ? 4.0 * VaryingTexCoord.xyx : vec3(0), 1);
    }
    #endif]])
  paint:send("layers", graphics.newArrayImage({ layer(1), layer(2), layer(3) }, { mipmaps = true }))
  compose = graphics.newShader([[#pragma language glsl3
    uniform Image glows;
    vec4 effect(vec4 tint, Image colors, vec2 uv, vec2 pixel) {
      vec3 light = Texel(colors, uv).rgb + texelFetch(glows, ivec2(pixel), 0).rgb;
      return vec4(1.5 * light / (1.0 + light), 1);
    }]])
  compose:send("glows", glows)
end

function love.update(step) time = time + step end

function love.draw()
  graphics.setCanvas({ colors, glows, depth = true })
  graphics.clear({ 0.1, 0.1, 0.25, 1 }, { 0, 0, 0, 1 }, false, true)
  graphics.setDepthMode("less", true)
  paint:send("time", time)
  graphics.setShader(paint)
  graphics.drawInstanced(tile, count)
  graphics.setDepthMode()
  graphics.setCanvas()
  graphics.setShader(compose)
  graphics.draw(colors)
  graphics.setShader()
  graphics.print(string.format("%.2f seconds", time), 10, 8)
end
