// Adds stepping to the document. The address names the place: #scene-3, or #scene-3-5 after five presses.
(async () => {
  const record = await readRecord();
  const stills = document.querySelectorAll(".still figure");
  const links = document.querySelectorAll("#contents a");
  const memory = `perceptron-lab ${document.title} ${part("record").dataset.hash}`;
  document.documentElement.classList.add("live");
  const scenes = [...document.querySelectorAll(".scene")].map(
    (section, place) => new Scene(section, record.scenes[place], record, stills),
  );
  let scene = scenes[0];
  let isPrinting = false;

  // A sandboxed frame may refuse storage and history. The page works without them.
  function ifAllowed(action) {
    try {
      return action();
    } catch {
      return null;
    }
  }

  const topOf = (each) => each.section.getBoundingClientRect().top;
  const isAtCover = () => topOf(scenes[0]) > sight.bottom() / 2;
  const unseen = () => sight.overhang(scene.stage, scene.extras, scene.newest);

  function showControls() {
    const place = scenes.indexOf(scene);
    const [done, all] = scenes.length > 1 ? [place, scenes.length] : [scene.press, scene.last + 1];
    part("number").textContent = `${done + 1} / ${all}`;
    Object.assign(part("step"), { max: scene.last, value: scene.press, disabled: scene.last === 0 });
    part("back").disabled = place === 0 && scene.press === 0;
    part("next").disabled = scene === scenes.at(-1) && scene.press === scene.last && !unseen();
    part("more").hidden = isAtCover() || !unseen();
    scenes.forEach((each) => each.section.classList.toggle("current", each === scene));
    links.forEach((link, number) => link.setAttribute("aria-current", number === place));
  }

  function turnTo(to, press = to.press) {
    scene = to;
    if (press !== scene.press) scene.go(press);
    const address = `#${scene.section.id}${scene.press ? `-${scene.press}` : ""}`;
    ifAllowed(() => history.replaceState(null, "", address));
    ifAllowed(() => localStorage.setItem(memory, address));
    showControls();
  }

  function stepTo(press) {
    turnTo(scene, press);
    const arriving = scene.arriving.filter((block) => block.offsetHeight);
    const { top } = scene.stage.getBoundingClientRect();
    if (arriving.length) sight.bring(scene, arriving);
    else if (top < 0 || sight.overhang(scene.stage)) sight.bring(scene, [scene.stage]);
    const news = arriving.length ? arriving.map((block) => block.innerText).join(" ") : scene.extras.innerText;
    part("said").textContent = news || scene.stage.firstChild?.getAttribute("aria-label");
    showControls();
  }

  function open(to, press) {
    turnTo(to, press);
    const before = scene.section.previousElementSibling;
    scrollBy(0, (before?.matches(".part") ? before : scene.section).getBoundingClientRect().top);
    if (scene.press) stepTo(scene.press);
    showControls();
  }

  // Words below the fold come before the next press, which may give their answer away.
  function forward() {
    const isLast = scene.press === scene.last;
    const unread = isLast ? unseen() : sight.overhang(scene.newest);
    const following = scenes[scenes.indexOf(scene) + 1];
    if (isAtCover()) open(scene);
    else if (unread && !isStepping()) sight.scroll(scene, unread);
    else if (!isLast) stepTo(scene.press + 1);
    else if (following) open(following, 0);
  }

  // Within a beat's steps, its words have been read.
  function isStepping() {
    return scene.press < scene.last && !scene.arriving.length && !scene.newest.matches(".question");
  }

  function back() {
    const earlier = scenes[scenes.indexOf(scene) - 1];
    if (scene.press) stepTo(scene.press - 1);
    else if (topOf(scene) < -1) sight.scroll(scene, topOf(scene));
    else if (earlier) open(earlier);
    else scrollTo(0, 0);
  }

  function follow(address) {
    const [, number, presses = 0] = address?.match(/^#scene-(\d+)(?:-(\d+))?$/) ?? [];
    if (number) open(scenes[clamped(number - 1, 0, scenes.length - 1)], Number(presses));
  }

  // The controls serve the scene that is being read. A look at the contents keeps the place.
  function followScrolling() {
    const isBeingRead = ({ section }) => {
      const { bottom, height } = section.getBoundingClientRect();
      return bottom > Math.min(sight.bottom(), height) / 2;
    };
    const read = scenes.find(isBeingRead) ?? scenes.at(-1);
    if (read !== scene && !isAtCover() && !isPrinting) turnTo(read);
    else showControls();
  }

  function listenTo(each) {
    each.stage.addEventListener("click", (event) => {
      if (!event.target.closest("figure") || each.stage.querySelector(".guessed circle")) return;
      const { left, width } = each.stage.getBoundingClientRect();
      turnTo(each);
      (event.clientX < left + width / 4 ? back : forward)();
    });
    for (const list of each.all(".choices")) {
      offerChoices(list, record.words, (verdict) => {
        sight.bring(each, [verdict, list.parentElement]);
        turnTo(each);
      });
    }
    // The picture follows a fold that the reader, or the browser's search, opens or closes.
    for (const fold of each.folds) {
      fold.addEventListener("toggle", () => {
        if (!isPrinting && fold.matches(".later") && fold.open !== dueAt(fold) <= each.press) {
          turnTo(each, fold.open ? Number(fold.dataset.to) : dueAt(fold) - 1);
        }
        showControls();
      });
    }
  }

  const keys = { ArrowRight: forward, PageDown: forward, " ": forward, ArrowLeft: back, PageUp: back };
  addEventListener("keydown", (event) => {
    const pressesControl = event.key === " " && event.target.matches(":is(button, summary):focus-visible");
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (!keys[event.key] || isModified || pressesControl || event.defaultPrevented) return;
    event.preventDefault();
    keys[event.key]();
  });
  scenes.forEach(listenTo);
  // In a frame that was given the page's text, a link would lead to the page around it.
  for (const link of links) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      follow(link.getAttribute("href"));
      link.blur();
    });
  }
  part("next").addEventListener("click", forward);
  part("back").addEventListener("click", back);
  part("more").addEventListener("click", () => sight.scroll(scene, unseen()));
  part("step").addEventListener("input", () => stepTo(part("step").valueAsNumber));
  part("open-contents").addEventListener("click", () => {
    scrollTo(0, 0);
    links[scenes.indexOf(scene)].focus({ preventScroll: true });
  });
  addEventListener("scroll", followScrolling);
  addEventListener("hashchange", () => follow(location.hash));

  // A phone's height changes as it scrolls. Only a new width lays the page out anew.
  let layout = [innerWidth, scene.isWide].join();
  addEventListener("resize", () => {
    const now = [innerWidth, scene.isWide].join();
    if (now !== layout && !isPrinting) {
      layout = now;
      scenes.forEach((each) => each.draw());
      if (scrollY) open(scene);
    }
    showControls();
  });
  addEventListener("beforeprint", () => {
    if (!isPrinting) scenes.forEach((each) => each.unfoldForPrint());
    isPrinting = true;
  });
  addEventListener("afterprint", () => {
    scenes.forEach((each) => each.foldAfterPrint());
    isPrinting = false;
  });

  ifAllowed(() => (history.scrollRestoration = "manual"));
  part("open-contents").hidden = !links.length;
  part("controls").hidden = false;
  showControls();
  follow(location.hash || ifAllowed(() => localStorage.getItem(memory)));
})();
