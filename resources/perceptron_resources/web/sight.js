// What of a scene is in sight: under its picture, if that stays on top, and above the controls.
const sight = {
  top(scene) {
    const staysOnTop = !scene.isWide && getComputedStyle(scene.stage).position === "sticky";
    return staysOnTop ? scene.stage.offsetHeight : 0;
  },

  bottom: () => part("controls").getBoundingClientRect().top,

  // How far the lowest of them reaches below it.
  overhang(...nodes) {
    return Math.max(0, ...nodes.map((node) => Math.floor(node.getBoundingClientRect().bottom - sight.bottom())));
  },

  // Scrolls by no more than a screenful, so that no line is passed over.
  scroll(scene, distance) {
    const most = 0.85 * (sight.bottom() - sight.top(scene));
    scrollBy(0, clamped(distance, -most, most));
  },

  // All of them if they fit, and otherwise their beginning.
  bring(scene, nodes) {
    const above = nodes[0].getBoundingClientRect().top - (nodes[0] === scene.stage ? 0 : sight.top(scene));
    const below = sight.overhang(...nodes);
    scrollBy(0, Math.min(above, below && below + 8));
  },
};
