return function()
  local x = 1.0
  for i = 0.0, 99999.0 do x = (x * 31.0 + i) % 1000003.0 end
  return x
end
