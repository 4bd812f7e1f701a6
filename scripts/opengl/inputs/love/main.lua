-- Shapes, text, a canvas, a sprite batch and a shader.
local canvas, batch, ripple
local time = 0

function love.load()
  local pixels = love.image.newImageData(32, 32)
  pixels:mapPixel(function(x, y)
    return x / 31, y / 31, (x + y) % 8 / 7, math.max(0, 1 - ((x - 16) ^ 2 + (y - 16) ^ 2) / 256)
  end)
  batch = love.graphics.newSpriteBatch(love.graphics.newImage(pixels), 400)
  for i = 0, 399 do
    batch:add(20 + i % 20 * 19, 20 + math.floor(i / 20) * 14, i / 30, 0.8, 0.8, 16, 16)
  end
  canvas = love.graphics.newCanvas(400, 300)
  ripple = love.graphics.newShader([[
    uniform float time;
    vec4 effect(vec4 color, Image picture, vec2 uv, vec2 pixel) {
      return Texel(picture, uv + 0.01 * sin(20.0 * uv.yx + time)) * color;
    }]])
end

function love.update(step) time = time + step end

function love.draw()
  love.graphics.setCanvas(canvas)
  love.graphics.clear(0.1, 0.1, 0.25)
  love.graphics.draw(batch)
  love.graphics.setCanvas()
  ripple:send("time", time)
  love.graphics.setShader(ripple)
  love.graphics.draw(canvas, 40, 40, 0, 1.8)
  love.graphics.setShader()
  love.graphics.setColor(1, 0.7, 0.2, 0.7)
  love.graphics.circle("fill", 400 + 200 * math.cos(time), 300, 70)
  love.graphics.setLineWidth(4)
  love.graphics.rectangle("line", 30, 30, 740, 550, 20)
  love.graphics.setColor(1, 1, 1)
  love.graphics.print(string.format("%.2f seconds", time), 50, 8)
end
