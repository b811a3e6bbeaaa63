// <rule-explorer n n_a n_b k>: four sliders, and the measures of the rule that they describe.
// The page has no kernel, so the formulas of implicative/measures.py are repeated here.
(() => {
  if (customElements.get("rule-explorer")) return;

  const MOST_USERS = 1000;
  const SLIDERS = {
    n: "<i>n</i>, users",
    n_a: "<i>n<sub>a</sub></i>, hold <i>a</i>",
    n_b: "<i>n<sub>b</sub></i>, hold <i>b</i>",
    k: "<i>k</i>, <i>a</i> without <i>b</i>",
  };
  const SHARES = {
    confidence: "Confidence",
    intensity: "Intensity",
    entropic: "Entropic",
    cohesion: "Cohesion",
  };

  function poisson(mean, last) {
    const chances = [];
    for (let x = 0, log = -mean; x <= last; x++) {
      chances.push(Math.exp(log));
      log += Math.log(mean / (x + 1));
    }
    return chances;
  }

  function measures({ n, n_a, n_b, k }) {
    const entropy = (p) => (p <= 0 || p >= 1 ? 0 : -p * Math.log2(p) - (1 - p) * Math.log2(1 - p));
    const order = (t) => (t < 0.5 ? 1 - entropy(t) ** 2 : 0);
    const expected = (n_a * (n - n_b)) / n;
    const intensity = Math.max(0, 1 - poisson(expected, k).reduce((sum, p) => sum + p));
    return {
      expected,
      index: (k - expected) / Math.sqrt(expected),
      lift: ((1 - k / n_a) * n) / n_b,
      confidence: 1 - k / n_a,
      intensity,
      entropic: Math.sqrt(intensity * (order(k / n_a) * order(k / (n - n_b))) ** 0.25),
      cohesion: intensity > 0.5 ? Math.sqrt(order(1 - intensity)) : 0,
    };
  }

  // The law of the counter-examples under independence, in a 360 x 170 box.
  function chart(expected, k) {
    const spread = 4 * Math.sqrt(expected) + 1;
    const first = Math.max(0, Math.floor(Math.min(k - 1, expected - spread)));
    const last = Math.ceil(Math.max(k + 1, expected + spread));
    const chances = poisson(expected, last).slice(first);
    const step = 330 / chances.length;
    const peak = Math.max(...chances);
    const at = (count) => 22 + (count - first + 0.5) * step;
    const bars = chances.map((chance, j) => {
      const height = (110 * chance) / peak;
      return `<rect class="${first + j > k ? "above" : "below"}" x="${22 + (j + 0.06) * step}"
        y="${134 - height}" width="${0.88 * step}" height="${height}"/>`;
    });
    const gap = [1, 2, 5, 10, 20, 50, 100, 200].find((size) => size * step > 34);
    const ticks = [];
    for (let count = Math.ceil(first / gap) * gap; count <= last; count += gap)
      ticks.push(`<text x="${at(count)}" y="148">${count}</text>`);
    return `${bars.join("")}${ticks.join("")}<path d="M22 134H352"/>
      <path class="seen" d="M${at(k)} 18V134"/>
      <text x="${Math.min(Math.max(at(k), 50), 320)}" y="13">seen: k = ${k}</text>
      <text x="187" y="165">Counter-examples if a and b were independent</text>
      <text transform="translate(12 79) rotate(-90)">Probability</text>`;
  }

  const rows = (labels, control) =>
    Object.entries(labels)
      .map(([id, text]) => `<label for="${id}">${text}</label>${control(id)}
        <span class="number" id="${id}-value"></span>`)
      .join("");

  const PAGE = `<style>
      :host { display: block; max-width: 32rem; margin: auto; font-size: 0.9rem; }
      .rows { display: grid; grid-template-columns: 8.2em minmax(0, 1fr) 3em; gap: 0 0.5em;
              align-items: center; line-height: 1.9; }
      .number { text-align: right; font-variant-numeric: tabular-nums; }
      input { width: 100%; height: 2em; margin: 0; accent-color: #2b8cc4; }
      progress { width: 100%; height: 0.7em; appearance: none; border: 0; background: #8884; }
      ::-webkit-progress-bar { background: none; }
      ::-webkit-progress-value { background: #2b8cc4; }
      ::-moz-progress-bar { background: #2b8cc4; }
      p { margin: 0.6em 0; text-align: center; }
      button { font: inherit; color: inherit; background: none; border: 1px solid #888;
               border-radius: 4px; padding: 0.35em 0.7em; cursor: pointer; }
      button:disabled { opacity: 0.4; cursor: default; }
      svg { width: 100%; fill: currentColor; font-size: 12px; text-anchor: middle; }
      path { stroke: currentColor; }
      .seen { stroke: #d55e00; stroke-width: 2; }
      .above { fill: #2b8cc4; }
      .below { fill: #8888; }
    </style>
    <div class="rows">${rows(SLIDERS, (id) => `<input type="range" id="${id}">`)}</div>
    <p><button id="double">Double every count</button> <button id="reset">Reset</button></p>
    <svg viewBox="0 0 360 170" role="img"
      aria-label="Poisson bars, shaded to the right of the counter-examples seen"></svg>
    <p><i>λ</i> = <span id="expected-value"></span>, <i>q</i> = <span id="index-value"></span>,
      lift = <span id="lift-value"></span></p>
    <div class="rows">${rows(SHARES, (id) => `<progress id="${id}"></progress>`)}</div>`;

  customElements.define("rule-explorer", class extends HTMLElement {
    connectedCallback() {
      if (this.shadowRoot) return;
      this.attachShadow({ mode: "open" }).innerHTML = PAGE;
      // With the reader's own values kept, a slider that another pushed aside springs back.
      const wanted = {};
      const update = (ids, count) => {
        for (const id of ids) wanted[id] = count(id);
        this.show(wanted);
      };
      const all = Object.keys(SLIDERS);
      const reset = () => update(all, (id) => this.getAttribute(id));
      for (const id of all) this.find(id).oninput = () => update([id], () => this.find(id).value);
      this.find("double").onclick = () => update(all, (id) => 2 * this.find(id).value);
      this.find("reset").onclick = reset;
      reset();
    }

    find(id) {
      return this.shadowRoot.getElementById(id);
    }

    // A slider pulls its value into its range, so impossible counts never reach the formulas.
    slide(id, min, max, value) {
      const slider = Object.assign(this.find(id), { min, max, value });
      this.find(`${id}-value`).textContent = slider.value;
      return +slider.value;
    }

    show(wanted) {
      const n = this.slide("n", 2, MOST_USERS, wanted.n);
      const n_a = this.slide("n_a", 1, n, wanted.n_a);
      const n_b = this.slide("n_b", 1, n - 1, wanted.n_b);
      const k = this.slide("k", Math.max(0, n_a - n_b), Math.min(n_a, n - n_b), wanted.k);
      const values = measures({ n, n_a, n_b, k });
      for (const [id, value] of Object.entries(values)) {
        this.find(`${id}-value`).textContent = value.toFixed(id in SHARES ? 3 : 2);
        if (id in SHARES) this.find(id).value = value;
      }
      this.find("double").disabled = 2 * n > MOST_USERS;
      this.shadowRoot.querySelector("svg").innerHTML = chart(values.expected, k);
    }
  });
})();
