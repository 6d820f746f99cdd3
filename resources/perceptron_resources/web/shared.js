"use strict";

const part = (id) => document.getElementById(id);

function element(tag, html) {
  const made = document.createElement(tag);
  made.innerHTML = html;
  return made;
}

async function readRecord() {
  // Text is fitted by measuring it, so its typefaces must be there first.
  await Promise.allSettled([...document.fonts].map((face) => face.load()));
  const packed = Uint8Array.from(atob(part("record").textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
