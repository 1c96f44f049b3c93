-- In scalars, which is the fastest form without a vector type.
return function()
  local sqrt = math.sqrt
  local px, py, pz, vx, vy, vz = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
  local tx, ty, tz, speed, dt, hits = 100.0, 50.0, 20.0, 30.0, 1 / 60, 0
  for _ = 1, 25000 do
    local dx, dy, dz = tx - px, ty - py, tz - pz
    local len = sqrt(dx * dx + dy * dy + dz * dz)
    if len ~= 0.0 then local inv = 1.0 / len; dx = dx * inv; dy = dy * inv; dz = dz * inv end
    vx = vx * 0.9 + dx * speed * 0.1
    vy = vy * 0.9 + dy * speed * 0.1
    vz = vz * 0.9 + dz * speed * 0.1
    px = px + vx * dt; py = py + vy * dt; pz = pz + vz * dt
    dx = tx - px; dy = ty - py; dz = tz - pz
    if sqrt(dx * dx + dy * dy + dz * dz) < 2.0 then tx, ty = -ty, tx; hits = hits + 1 end
  end
  return hits
end
