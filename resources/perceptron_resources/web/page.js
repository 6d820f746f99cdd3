"use strict";
// Replays the recorded steps. The address names the place: #scene-3, or #scene-3-5 after five presses.
(async () => {
  const { pieces, scenes } = await readRecord();
  const markup = (numbers) => numbers.map((number) => pieces[number]).join("");
  const within = (value, count) => Math.max(0, Math.min(value, count - 1));
  let scene = 0;
  let press = 0;

  function figure(picture) {
    const made = element("figure", markup(picture.pieces));
    made.setAttribute("role", "img");
    made.setAttribute("aria-label", picture.name);
    return made;
  }

  function card(numbers) {
    return Object.assign(element("section", markup(numbers)), { className: "card" });
  }

  // A browser would start a line with the full stop after a formula.
  function keepWithPunctuation(formula) {
    const after = formula.nextSibling;
    if (formula.style.display === "block" || !/^[,.;:?!)，。；：？！、）]/.test(after?.nodeValue ?? "")) return;
    const together = Object.assign(element("span", ""), { className: "together" });
    after.splitText(1);
    formula.replaceWith(together);
    together.append(formula, after);
  }

  function show() {
    const steps = scenes[scene];
    const step = steps[press];
    for (const id of ["title", "words", "question", "answer"]) part(id).innerHTML = markup(step[id]);
    part("slide").querySelectorAll(".formula").forEach(keepWithPunctuation);
    part("pictures").replaceChildren(...step.pictures.map(figure));
    part("cards").replaceChildren(...step.cards.map(card));
    part("slide").classList.toggle("pair", step.pictures.length === 2 && step.cards.length === 0);
    part("ask").hidden = !markup(step.question) && !markup(step.answer);
    part("reveal").hidden = press === steps.length - 1 || !markup(steps.at(-1).answer);
    part("number").textContent =
      scenes.length > 1 ? `${scene + 1} / ${scenes.length}` : `${press + 1} / ${steps.length}`;
    Object.assign(part("step"), { max: steps.length - 1, value: press, disabled: steps.length === 1 });
    part("back").disabled = scene === 0 && press === 0;
    part("next").disabled = scene === scenes.length - 1 && press === steps.length - 1;
    links.forEach((link, number) => link.setAttribute("aria-current", number === scene));
    fit();
  }

  // On a wide screen, two pictures stand side by side, more take the grid that shows them largest,
  // and long words shrink a little.
  function fit() {
    const pictures = part("pictures");
    const count = pictures.children.length;
    const size = (columns) =>
      Math.min(pictures.clientWidth / columns, (1.4 * pictures.clientHeight) / Math.ceil(count / columns));
    pictures.style.setProperty("--columns", count === 2 || size(2) > size(1) ? 2 : 1);
    const text = part("text");
    for (const share of [1, 0.92, 0.85, 0.78, 0.72]) {
      text.style.setProperty("--fit", share);
      if (text.scrollHeight <= text.clientHeight) break;
    }
  }

  function go(toScene, toPress) {
    const before = scenes[scene][press];
    const isSameScene = toScene === scene;
    scene = within(toScene, scenes.length);
    press = within(toPress, scenes[scene].length);
    show();
    if (!isSameScene) {
      part("slide").scrollTop = part("text").scrollTop = 0;
    } else if (markup(scenes[scene][press].answer)) {
      part("ask").scrollIntoView({ block: "nearest" });
    } else if (markup(scenes[scene][press].words).length > markup(before.words).length) {
      part("words").lastElementChild.scrollIntoView({ block: "nearest" });
    }
  }

  function move(toScene, toPress) {
    go(toScene, toPress);
    history.replaceState(null, "", `#scene-${scene + 1}${press ? `-${press}` : ""}`);
  }

  function forward() {
    if (press + 1 < scenes[scene].length) move(scene, press + 1);
    else if (scene + 1 < scenes.length) move(scene + 1, 0);
  }

  function back() {
    if (press > 0) move(scene, press - 1);
    else if (scene > 0) move(scene - 1, Infinity);
  }

  function followAddress() {
    const [, number = 1, presses = 0] = location.hash.match(/^#scene-(\d+)(?:-(\d+))?$/) ?? [];
    go(number - 1, Number(presses));
  }

  const links = scenes.map((steps, number) => {
    const link = element("a", markup(steps[0].title) || number + 1);
    link.href = `#scene-${number + 1}`;
    part("links").appendChild(element("li", "")).append(link);
    return link;
  });

  const keys = {
    ArrowRight: forward, ArrowDown: forward, PageDown: forward, " ": forward,
    ArrowLeft: back, ArrowUp: back, PageUp: back,
    Home: () => move(0, 0), End: () => move(Infinity, Infinity),
  };
  addEventListener("keydown", (event) => {
    const pressesButton = event.key === " " && event.target.matches("button:focus-visible");
    if (event.altKey || event.ctrlKey || event.metaKey || pressesButton || part("contents").open) return;
    if (keys[event.key]) {
      event.preventDefault();
      keys[event.key]();
    }
  });
  part("slide").addEventListener("click", (event) => {
    if (event.target === part("reveal")) move(scene, Infinity);
    else if (!getSelection().isCollapsed) return;
    else if (event.clientX < innerWidth / 4) back();
    else forward();
  });
  part("next").addEventListener("click", forward);
  part("back").addEventListener("click", back);
  part("step").addEventListener("input", () => move(scene, part("step").valueAsNumber));
  part("open-contents").addEventListener("click", () => part("contents").showModal());
  part("contents").addEventListener("click", () => part("contents").close());
  part("contents").addEventListener("close", () => part("open-contents").blur());
  addEventListener("hashchange", followAddress);
  addEventListener("resize", fit);
  part("open-contents").hidden = scenes.length === 1;
  part("controls").hidden = false;
  followAddress();
})();
