// The review works without this file. With it, the odds follow each choice.
"use strict";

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
    const conditional = new Map();
    for (const row of rating.querySelectorAll("[data-adjustment]")) {
      const steps = Number(field(row, "steps").value);
      const when = field(row, "when").selectedOptions[0];
      if (!when.value) always += steps;
      else if (steps) conditional.set(when.text, (conditional.get(when.text) ?? 0) + steps);
    }
    lines = [odds(always), ...[...conditional].map(([when, by]) => `${when} → ${odds(always + by)}`)];
  }
  output.replaceChildren(
    ...lines.map((line) => Object.assign(document.createElement("span"), { textContent: line })),
  );
}

for (const rating of document.querySelectorAll("[data-rating]")) {
  rating.addEventListener("change", () => showOdds(rating));
  showOdds(rating);
}
