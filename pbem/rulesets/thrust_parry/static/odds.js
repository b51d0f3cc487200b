// The review works without this file. With it, the odds follow each choice.
"use strict";

const MAX_CASES = 16;

// Each way for conditions to hold together, as `Rating.cases` lists them. A group is one thrust's.
function cases(groups) {
  let mixed;
  if (groups.reduce((count, group) => count * (group.length + 1), 1) <= MAX_CASES) {
    mixed = groups.reduce(
      (found, group) => found.flatMap((start) => [start, ...group.map((one) => [...start, one])]),
      [[]],
    );
  } else {
    const furthest = (group, sign) =>
      group.reduce((best, one) => (sign * one.by > sign * (best[0]?.by ?? 0) ? [one] : best), []);
    mixed = [-1, 1].map((sign) => groups.flatMap((group) => furthest(group, sign)));
  }
  const together = mixed.filter((held) => held.length > 1).sort((a, b) => a.length - b.length);
  return [...groups.flat().map((one) => [one]), ...together];
}

function showOdds(rating) {
  const table = rating.closest("[data-scale]").dataset;
  const scale = JSON.parse(table.scale);
  const field = (within, name) => within.querySelector(`select[name^="${name}."]`);
  const base = scale.findIndex(([name]) => name === field(rating, "strength").value);
  const scope = JSON.parse(table.scopes)[field(rating, "scope").value];
  const output = rating.querySelector("output");
  let lines = [output.dataset.unrated];
  if (base >= 0 && scope !== undefined) {
    const odds = (steps) => scale[Math.max(0, Math.min(scale.length - 1, base + steps))][1];
    let always = scope;
    const byThrust = new Map();
    for (const row of rating.querySelectorAll("[data-adjustment]")) {
      const steps = Number(field(row, "steps").value);
      const when = field(row, "when").selectedOptions[0];
      if (!when.value) always += steps;
      else if (steps) {
        const [thrust] = when.value.split(":");
        const group = byThrust.get(thrust) ?? [];
        const same = group.find((one) => one.text === when.text);
        if (same) same.by += steps;
        else byThrust.set(thrust, [...group, { text: when.text, by: steps }]);
      }
    }
    lines = [odds(always)];
    for (const held of cases([...byThrust.values()])) {
      const when = held.map((one) => one.text).join(` ${table.and} `);
      lines.push(`${when} → ${odds(held.reduce((sum, one) => sum + one.by, always))}`);
    }
  }
  output.replaceChildren(
    ...lines.map((line) => Object.assign(document.createElement("span"), { textContent: line })),
  );
}

for (const rating of document.querySelectorAll("[data-rating]")) {
  rating.addEventListener("change", () => showOdds(rating));
  showOdds(rating);
}
