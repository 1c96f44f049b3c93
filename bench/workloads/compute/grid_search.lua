-- Flat arrays that it keeps from one search to the next. Cells count from 1, to stay in a table's array part.
local kept_walls, kept_steps, kept_queue = {}, {}, {}

return function()
  local walls, steps_to, queue = kept_walls, kept_steps, kept_queue
  local side = 40
  local last, ways, total = side - 1, {1, -1, side, -side}, 0
  for y = 0, last do
    local row = y * side + 1
    for x = 0, last do
      walls[row + x] = x == 0 or y == 0 or x == last or y == last or (x * x + y * 7 + x * y) % 11 < 2
    end
  end
  for search = 0, 5 do
    local start = (search * 5 + 4) * side + 21
    for i = 1, side * side do steps_to[i] = -1 end
    steps_to[start] = 0
    queue[1] = start
    local head, tail = 1, 1
    while head <= tail do
      local cell = queue[head]
      head = head + 1
      local further = steps_to[cell] + 1
      for way = 1, 4 do
        local next_cell = cell + ways[way]
        if steps_to[next_cell] < 0 and not walls[next_cell] then
          steps_to[next_cell] = further
          tail = tail + 1
          queue[tail] = next_cell
          total = total + further
        end
      end
    end
  end
  return total
end
