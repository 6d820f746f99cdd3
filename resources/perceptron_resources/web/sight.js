// What of a scene is in sight: under its picture, if that stays on top, and above the controls.
const sight = {
  top(scene) {
    const staysOnTop = !scene.isWide && getComputedStyle(scene.stage).position === "sticky";
    return staysOnTop ? scene.stage.offsetHeight : 0;
  },

  bottom: () => part("controls").getBoundingClientRect().top,

  // How far the lowest of them reaches below it. The last few pixels of each are only its margin.
  overhang(...nodes) {
    const bottoms = nodes.filter((node) => node.offsetHeight).map((node) => node.getBoundingClientRect().bottom);
    const distance = Math.max(...bottoms) - sight.bottom();
    return distance > 6 ? distance : 0;
  },

  // Scrolls by no more than a screenful, so that no line is passed over.
  scroll(scene, distance) {
    const most = 0.85 * (sight.bottom() - sight.top(scene));
    scrollBy(0, clamped(distance, -most, most));
  },

  // All of them if they fit, and otherwise their beginning.
  bring(scene, nodes) {
    const above = nodes[0].getBoundingClientRect().top - (nodes[0] === scene.stage ? 0 : sight.top(scene));
    const below = sight.overhang(...nodes.map((node) => node.closest(".question") ?? node));
    scrollBy(0, Math.min(above, below));
  },
};
