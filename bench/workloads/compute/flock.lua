-- A kept array for each coordinate, so there are no vector tables, and no square root for a missile that is far away.
local sqrt, floor = math.sqrt, math.floor
local kept = {{}, {}, {}, {}, {}, {}}

return function()
  local missiles, spacing, top_speed = 24, 2.0, 12.0
  local xs, ys, zs, vxs, vys, vzs = kept[1], kept[2], kept[3], kept[4], kept[5], kept[6]
  for i = 1, missiles do
    local n = i - 1
    xs[i], ys[i], zs[i] = n % 6 * 1.5, floor(n / 6) * 1.5, n % 2.0
    vxs[i], vys[i], vzs[i] = 1.0, 0.0, 0.0
  end
  local tx, ty, tz, spacing_squared = 80.0, 40.0, 10.0, spacing * spacing
  for _ = 1, 40 do
    local mx, my, mz = 0.0, 0.0, 0.0
    for i = 1, missiles do mx = mx + xs[i]; my = my + ys[i]; mz = mz + zs[i] end
    mx, my, mz = mx / missiles, my / missiles, mz / missiles
    for i = 1, missiles do
      local x, y, z = xs[i], ys[i], zs[i]
      local sx, sy, sz = tx - x, ty - y, tz - z
      local pull = 2.0 / sqrt(sx * sx + sy * sy + sz * sz)
      sx = sx * pull + (mx - x) * 0.05
      sy = sy * pull + (my - y) * 0.05
      sz = sz * pull + (mz - z) * 0.05
      for j = 1, missiles do
        local ax, ay, az = x - xs[j], y - ys[j], z - zs[j]
        local squared = ax * ax + ay * ay + az * az
        if squared < spacing_squared and squared > 0.0 then
          local gap = sqrt(squared)
          local push = (spacing - gap) / gap
          sx = sx + ax * push; sy = sy + ay * push; sz = sz + az * push
        end
      end
      local vx, vy, vz = vxs[i] + sx * 0.5, vys[i] + sy * 0.5, vzs[i] + sz * 0.5
      local speed = sqrt(vx * vx + vy * vy + vz * vz)
      if speed > top_speed then
        local scale = top_speed / speed
        vx = vx * scale; vy = vy * scale; vz = vz * scale
      end
      vxs[i] = vx; vys[i] = vy; vzs[i] = vz
      xs[i] = x + vx * 0.05; ys[i] = y + vy * 0.05; zs[i] = z + vz * 0.05
    end
  end
  local total = 0.0
  for i = 1, missiles do
    local x, y, z = xs[i] - tx, ys[i] - ty, zs[i] - tz
    total = total + sqrt(x * x + y * y + z * z)
  end
  return total
end
