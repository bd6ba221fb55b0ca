function findPairs(boxes) {
  const size = boxes.reduce((sum, { min, max }) => sum + Math.max(...subtract(max, min)), 0) / boxes.length;
  const cellOf = (point) => point.map((value) => Math.floor(value / size));
  const cells = new Map();
  const pairs = [];
  boxes.forEach((box, j) => {
    const [low, high] = [cellOf(box.min), cellOf(box.max)];
    const tried = new Set();
    for (let x = low[0]; x <= high[0]; x++) {
      for (let y = low[1]; y <= high[1]; y++) {
        for (let z = low[2]; z <= high[2]; z++) {
          const key = `${x} ${y} ${z}`;
          if (!cells.has(key)) cells.set(key, []);
          for (const i of cells.get(key)) {
            if (!tried.has(i) && overlap(boxes[i], box)) pairs.push([i, j]);
            tried.add(i);
          }
          cells.get(key).push(j);
        }
      }
    }
  });
  return pairs;
}

function overlap(a, b) {
  return [0, 1, 2].every((axis) => a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis]);
}
